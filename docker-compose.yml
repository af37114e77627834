# evalmargin on PostgreSQL. Passwords and other settings go in a file named .env: see docs/deployment.md.
services:
  app:
    build: .
    restart: unless-stopped
    depends_on:
      database:
        condition: service_healthy
    env_file:
      - path: .env
        required: false
    environment:
      EVALMARGIN_DATABASE_URL: postgresql://evalmargin@database/evalmargin
      # Apart from the URL, so that a password needs no escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database, and put it in .env}
      # Used only while there is no account. It may be left empty afterwards.
      EVALMARGIN_ADMIN_PASSWORD: ${EVALMARGIN_ADMIN_PASSWORD?choose a password for the first administrator, and put it in .env}
    ports:
      - ${PUBLISH:-127.0.0.1:8000}:8000
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: evalmargin
      POSTGRES_DB: evalmargin
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database, and put it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image's first start runs a temporary server that listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=evalmargin]
      interval: 5s
      retries: 20

volumes:
  database:
