# PostgreSQL's column for a workflow id is this long.
limit.maxIDLength:
  - value: 255
frontend.enableServerVersionCheck:
  - value: false
# At the default of 20 reads a second, each step of a workflow may wait 50 ms.
history.transferProcessorMaxPollRPS:
  - value: 200
