# The demo's types. `tocsin types apply examples/types.yaml` applies them to any installation.
commit:
  name: {en: New commits, de: Neue Commits, es: Nuevos commits, fr: Nouveaux commits, pl: Nowe commity}
  email: true
  default_mode: daily
  templates:
    en:
      title: "{{ repository }}: {{ subject }}"
      body: "{{ author }} committed {{ hash }}.\n\n{{ message }}"
    de:
      title: "{{ repository }}: {{ subject }}"
      body: "Commit {{ hash }} von {{ author }}.\n\n{{ message }}"
    es:
      title: "{{ repository }}: {{ subject }}"
      body: "Commit {{ hash }} de {{ author }}.\n\n{{ message }}"
    fr:
      title: "{{ repository }} : {{ subject }}"
      body: "Commit {{ hash }} par {{ author }}.\n\n{{ message }}"
    pl:
      title: "{{ repository }}: {{ subject }}"
      body: "Commit {{ hash }}, autor: {{ author }}.\n\n{{ message }}"

# A toast first, and an email if nobody saw it. Whoever has no laptop is emailed at once.
restart:
  name: {en: Restarts, de: Neustarts, es: Reinicios, fr: Redémarrages, pl: Ponowne uruchomienia}
  email: true
  mandatory: true
  route:
    - {channel: toast}
    - {channel: email, after: PT30M, unless: seen}
  acknowledge: {within: P3D, remind_every: P1D}
  actions:
    - id: restarted
      label: {en: I have restarted, de: Erledigt, es: Ya lo reinicié, fr: C’est fait, pl: Gotowe}
  templates:
    en:
      title: Restart your laptop by {{ day }}
      body: A security update is installed, and takes effect when you restart.
    de:
      title: Bitte den Laptop bis {{ day }} neu starten
      body: Ein Sicherheitsupdate ist installiert und wird beim Neustart wirksam.
    es:
      title: Reinicia tu portátil a más tardar el {{ day }}
      body: Se instaló una actualización de seguridad, que se aplicará al reiniciar.
    fr:
      title: Redémarrez votre ordinateur d’ici le {{ day }}
      body: Une mise à jour de sécurité est installée et prendra effet au redémarrage.
    pl:
      title: Uruchom laptop ponownie do {{ day }}
      body: Zainstalowano aktualizację zabezpieczeń. Zadziała po ponownym uruchomieniu.
