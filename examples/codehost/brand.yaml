# There is no `logo_url` here because the demo sets it, once it knows the port that serves static/.
name: Exampleforge
color: "#6236c9"
from: Exampleforge <notifications@example.org>
reply_to: Exampleforge Support <support@example.org>
footer:
  en: "Exampleforge is a made-up code host.\n1 Sample Street, Exampleton"
  de: "Exampleforge ist ein erfundener Code-Hoster.\n1 Sample Street, Exampleton"
  he: שירות אחסון הקוד Exampleforge הוא בדיוני.
