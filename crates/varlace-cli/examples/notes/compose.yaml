# The project that docs/tutorial.md moves in.
x-app: &app
  DATABASE_URL: postgresql://notes:${DB_PASSWORD:?}@db:5432/notes
  SESSION_KEY: ${SESSION_KEY:?}
  LOG_LEVEL: ${LOG_LEVEL:-info}

services:
  db:
    image: postgres:18-alpine
    environment:
      POSTGRES_USER: notes
      POSTGRES_PASSWORD: ${DB_PASSWORD:?}
    ports: ["127.0.0.1:5432:5432"]
  web:
    image: node:24-alpine
    environment:
      <<: *app
      # Where the mail goes.
      SMTP_HOST: mail
    ports: ["127.0.0.1:3000:3000"]
  mail_worker:
    image: node:24-alpine
    environment:
      <<: *app
      STRIPE_KEY: ${STRIPE_KEY:-}
  mail:
    image: axllent/mailpit
    ports: ["127.0.0.1:8025:8025"]
