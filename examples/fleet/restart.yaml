# The type that docs/fleet.md sends. Apply it with `tocsin types apply examples/fleet/restart.yaml`.
restart_by:
  name: Restart by a deadline
  email: true
  # Nobody can turn it off or leave it to a digest.
  mandatory: true
  route:
    - {channel: toast}
    - {channel: email, after: PT2H, unless: seen}
  # `tocsin send --deadline` overrides `within`.
  acknowledge: {within: P4D, remind_every: P1D}
  actions:
    - {id: restarted, label: I have restarted}
    - {id: later, label: Remind me in 4 hours, snooze: PT4H}
  max_snoozes: 3
  templates:
    en:
      title: Restart your laptop by {{ day }}
      body: A security update is installed, and takes effect when you restart.
