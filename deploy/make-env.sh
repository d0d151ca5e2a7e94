#!/bin/sh
# Writes .env in the current directory, with new random secrets.
set -eu

if [ -e .env ]; then
    echo ".env exists, and the databases may depend on its passwords. Edit it instead." >&2
    exit 1
fi

secret() {
    od -An -N32 -tx1 /dev/urandom | tr -d ' \n'
}

umask 077
cat > .env <<END
DATABASE_PASSWORD=$(secret)
TEMPORAL_DATABASE_PASSWORD=$(secret)
TOCSIN_SECRET=$(secret)

# Where users reach Tocsin, such as https://notify.example.com
TOCSIN_PUBLIC_URL=
# smtp://USER:PASSWORD@HOST:587, smtps://USER:PASSWORD@HOST or resend://KEY
TOCSIN_EMAIL_URL=
# Such as Example <notifications@example.com>
TOCSIN_EMAIL_FROM=

# Any other setting in docs/settings.md can go here. Put single quotes around a value with a \$.
END
echo "Wrote .env. To run Tocsin, fill in its three empty settings."
