# Every comment of an issue has one subject, since mail programs thread only those that do.
comment:
  name: {en: Comments, de: Kommentare}
  email: true
  format: markdown
  templates:
    en:
      subject: &issue "[{{ repository }}] {{ issue }} (#{{ number }})"
      title: "{{ issue }}"
      body: {file: templates/comment.en.md}
      button: View the comment
    de:
      subject: *issue
      title: "{{ issue }}"
      body: {file: templates/comment.de.md}
      button: Kommentar ansehen

build_failed:
  name: Failed builds
  email: true
  format: markdown
  templates:
    en:
      subject: "[{{ repository }}] Build {{ number }} failed on {{ branch }}"
      title: Build {{ number }} failed on {{ branch }}
      body: {file: templates/build_failed.en.md}
      button: Open the log

# These two can wait for the daily digest.
review_requested:
  name: Requests for review
  email: true
  default_mode: daily
  templates:
    en:
      title: "Review #{{ number }}: {{ change }}"
      body: >-
        {{ who }} asks for your review of
        {{ files | plural(one="# file", other="# files") }} in {{ repository }}.

release:
  name: Releases
  email: true
  format: markdown
  default_mode: daily
  templates:
    en:
      title: "{{ repository }} {{ version }} is out"
      body: "{{ notes | markdown }}"

invitation:
  name: Invitations
  transactional: true
  format: markdown
  layout: account
  templates:
    en:
      subject: "{{ who }} invited you to {{ team }} on Exampleforge"
      title: Join {{ team }}
      body: {file: templates/invitation.en.md}
      button: Accept the invitation
    he:
      subject: "הזמנה מאת {{ who }} לצוות {{ team }}"
      title: "הזמנה לצוות {{ team }}"
      body: {file: templates/invitation.he.md}
      button: קבלת ההזמנה

password_reset:
  name: Password resets
  transactional: true
  format: markdown
  templates:
    en:
      title: Reset your password
      body: {file: templates/password_reset.en.md}
      button: Choose a new password

invoice:
  name: Invoices
  transactional: true
  format: markdown
  layout: account
  templates:
    en:
      subject: Your Exampleforge invoice {{ number }}
      title: Invoice {{ number }}
      body: {file: templates/invoice.en.md}
      button: See your billing history
