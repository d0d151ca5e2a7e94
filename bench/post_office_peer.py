"""django-post_office, from queueing templated emails to the last one sent. Prints the seconds.

usage: post_office_peer.py DATABASE_URL SMTP_PORT COUNT [singly] < TEMPLATE_AS_JSON

With `singly`, each email is queued by a call of its own, as separate events would be.
"""

import json
import logging
import sys
import time

import django
from django.conf import settings
from django.core.management import call_command
from psycopg.conninfo import conninfo_to_dict


def main(database_url: str, port: int, count: int, singly: bool) -> None:
    options = conninfo_to_dict(database_url)
    database = {"ENGINE": "django.db.backends.postgresql", "NAME": options.pop("dbname")}
    settings.configure(
        INSTALLED_APPS=["post_office"],
        USE_TZ=True,
        EMAIL_HOST="127.0.0.1",
        EMAIL_PORT=port,
        DATABASES={"default": database | {"OPTIONS": options}},
        TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates"}],
        POST_OFFICE={"BATCH_SIZE": 500, "THREADS_PER_PROCESS": 8},
    )
    logging.disable(logging.INFO)
    django.setup()
    call_command("migrate", verbosity=0)
    # Its models can be imported only once Django is set up.
    from post_office import mail, models

    fields = json.load(sys.stdin)
    template = models.EmailTemplate.objects.create(name="comment", **fields)
    own = [name for name in ("seats", "total", "due") if f"{{{{ {name} }}}}" in fields["content"]]
    shared = {"sender": "tocsin@example.org", "template": template}

    began = time.perf_counter()
    emails = [
        shared
        | {"recipients": [f"u{n}@example.org"]}
        | {"context": {"who": "Bo", "name": f"u{n}"} | dict.fromkeys(own, str(n))}
        for n in range(count)
    ]
    if singly:
        for email in emails:
            mail.send(**email)
    else:
        mail.send_many(emails)
    while mail.get_queued().exists():
        mail.send_queued(processes=1, log_level=1)
    print(time.perf_counter() - began)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), "singly" in sys.argv[4:])
