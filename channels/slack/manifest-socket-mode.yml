# A Slack app whose presses come over Socket Mode, which needs no public URL.
display_information:
  name: Tocsin
  description: Sends you notifications, and takes your answers.
features:
  app_home:
    messages_tab_enabled: true
    # Nobody would read what people typed there.
    messages_tab_read_only_enabled: true
  bot_user:
    display_name: Tocsin
oauth_config:
  scopes:
    bot:
      - chat:write
      - users:read
      - users:read.email
settings:
  interactivity:
    is_enabled: true
  socket_mode_enabled: true
  token_rotation_enabled: false
