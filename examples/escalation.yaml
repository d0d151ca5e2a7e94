# One route over three channels, which stops when the person answers on any of them.
# It needs Slack and SMS: `tocsin dev --stand-ins` has both. A real one would wait minutes.
incident:
  name: {en: Incidents, de: Störungen, pl: Awarie}
  urgent: true
  route:
    - {channel: toast}
    - {channel: slack, after: PT4S, unless: acted}
    - {channel: sms, after: PT8S, unless: acted}
  actions:
    - id: on_it
      label: {en: I am on it, de: Ich übernehme, pl: Zajmę się tym}
      style: primary
    - id: cannot
      label: {en: I cannot help, de: Ich kann nicht, pl: Nie mogę pomóc}
      style: secondary
  templates:
    en: {title: "{{ service }} is down", body: You are on call. Can you take it?}
    de: {title: "{{ service }} ist ausgefallen", body: Sie haben Bereitschaft. Übernehmen Sie?}
    pl: {title: "{{ service }} nie działa", body: Masz dyżur. Możesz się tym zająć?}
