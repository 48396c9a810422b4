# Stands for a web app that logs too much.
echo "$APP_NAME ($NODE_ENV, $TZ) is listening on $APP_URL"
echo "connected as $DB_USER to $DATABASE_URL"
echo "{\"auth\":$AUTH_ENABLED,\"ttl\":$TOKEN_TTL,\"smtp\":$SMTP_PASSWORD,\"stripe\":\"$STRIPE_KEY\"}"
