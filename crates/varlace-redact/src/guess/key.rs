//! What a key's words say of its value.

use super::words::pieces;

/// WholeWords for a secret that are often glued to another word, as in `PGPASSWORD` and `APIKEY`.
const SECRET_ENDINGS: &str = "PASSWORD PASSWD PASSWORT PASSPHRASE PASSCODE PASS PWD PW SECRET \
    TOKEN KEY SALT CREDENTIAL CRED";
/// WholeWords that only happen to end so.
const LOOKALIKES: &str = "BYPASS COMPASS OVERPASS MONKEY DONKEY TURKEY HOCKEY HOTKEY VALKEY BASALT";
const SECRET_WORDS: &str = "PIN PINCODE PEPPER PSK PSW PSWD PAT SK OTP TOTP MNEMONIC SIGNATURE SIG \
    HMAC APPID KEYPHRASE SENHA CLAVE CONTRASENA KENNWORT MDP";
/// WholeWords for a secret only at the end of a key: `BASIC_AUTH`, but not `AUTH_PROVIDER`.
const SECRET_LAST_WORDS: &str = "AUTH AUTHORIZATION BEARER JWT COOKIE SESSION LICENSE LICENCE CODE \
    HASH SEED PHRASE PRIVATE ENCRYPTION SIGNING NONCE IV ANSWER COMMUNITY";
const HEADER_WORDS: &str = "AUTH AUTHORIZATION BASIC BEARER COOKIE";
/// A code after one of these is no secret.
const PUBLIC_CODES: &str = "COUNTRY LANGUAGE LANG LOCALE CURRENCY REGION STATUS EXIT AREA";

const AMOUNTS: &str = "MAX MIN MAXIMUM MINIMUM LIMIT SIZE LENGTH LEN COUNT BYTES BITS TTL TIMEOUT \
    EXPIRY EXPIRE EXPIRATION LIFETIME DURATION INTERVAL DELAY PERIOD WINDOW AGE TIME VALIDITY RETENTION \
    MS SECOND SEC MINUTE HOUR DAY RATE ROUND ITERATION COST ATTEMPT RETRIES THRESHOLD PORT";
const PLACES: &str = "URL URI ENDPOINT PATH FILE FILENAME DIR DIRECTORY FOLDER HOST HOSTNAME DOMAIN \
    SERVER ADDRESS ADDR IP ORIGIN ISSUER AUDIENCE LOCATION SOCKET STORE";
const KINDS: &str = "KIND METHOD MODE POLICY PROVIDER BACKEND DRIVER ENGINE STRATEGY \
    HEADER PREFIX NAME ALIAS BROKER SERIALIZER DESERIALIZER";
const ALGORITHMS: &str = "ALGORITHM ALG ALGO CIPHER ENCODING VERSION TYPE FORMAT HASHER";
const SETTINGS: &str = "USER USERNAME DB DATABASE SCHEMA TABLE COLLECTION INDEX BUCKET QUEUE TOPIC \
    CHANNEL GROUP ROLE REALM TENANT ORG ORGANIZATION PROJECT NAMESPACE CLUSTER SERVICE CLIENT ID SLUG \
    ENV ENVIRONMENT STAGE PROFILE REGION ZONE TZ TIMEZONE LANG LANGUAGE LOCALE CURRENCY COUNTRY \
    CHARSET COLLATION LEVEL LOG DEBUG STORAGE DISK MAILER CONNECTION ADAPTER TRANSPORT PROTOCOL \
    SCHEME EMAIL FROM SENDER TO SUBJECT TITLE DESCRIPTION MESSAGE TEXT LABEL THEME MODEL BRANCH TAG \
    SUFFIX PATTERN FILTER ATTRIBUTE CLAIM FIELD DN CLASS MODULE PLUGIN FEATURE EXTENSION AGENT \
    OPTS OPTION FLAG ARG COMMAND CRON SCHEDULE AUTO SHUTDOWN ROOT HOME";
const TAGGED: &str = "IMAGE SCOPE ARN";

/// What a variable is for, as far as its key tells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// `DB_PASSWORD`
    Secret,
    /// `SMTP_AUTH`, which may also say only how to log in
    SecretOrMechanism,
    /// `TOKEN_TTL`
    AmountOfSecret,
    /// `TLS_KEY_PATH`
    PlaceOfSecret,
    /// `API_KEY_HEADER`
    KindOfSecret,
    /// `TOKEN_ALGORITHM`
    AlgorithmOfSecret,
    /// `MAX_BYTES`
    Amount,
    /// `APP_NAME`
    Setting,
    /// `DB_IMAGE`, whose colon is not that of `user:password`
    Tagged,
    Unknown,
}

impl Purpose {
    pub(super) fn of(key: &str) -> Self {
        let words = words_of(key);
        let Some((last, earlier)) = words.split_last() else { return Self::Unknown };
        let is_amount = |words: &[String]| words.iter().any(|word| is_in(AMOUNTS, word));
        let ends_in = |list: &str| is_in(list, last) || is_glued_to(list, last);

        if let Some(position) = words.iter().rposition(|word| is_secret_word(word)) {
            let after = words.get(position + 1..).unwrap_or_default();
            // A language model's tokens are counted: `MAX_TOKENS`.
            return if is_amount(after) || last == "TOKENS" && is_amount(earlier) {
                Self::AmountOfSecret
            } else if is_in(PLACES, last) {
                Self::PlaceOfSecret
            } else if is_in(KINDS, last) {
                Self::KindOfSecret
            } else if is_in(ALGORITHMS, last) {
                Self::AlgorithmOfSecret
            } else {
                Self::Secret
            };
        }
        let is_public_code = earlier.last().is_some_and(|word| is_in(PUBLIC_CODES, word));
        if is_in(SECRET_LAST_WORDS, last) && !is_public_code {
            Self::SecretOrMechanism
        } else if is_in(TAGGED, last) {
            Self::Tagged
        } else if [PLACES, KINDS, ALGORITHMS, SETTINGS].into_iter().any(ends_in) {
            Self::Setting
        } else if is_amount(&words) {
            Self::Amount
        } else {
            Self::Unknown
        }
    }
}

/// Whether any word of `text` is one for a secret, as in `--requirepass tulip`.
pub(super) fn mentions_a_secret(text: &str) -> bool {
    words_of(text).iter().any(|word| is_secret_word(word) || is_in(HEADER_WORDS, word))
}

/// `s3AccessKey_2` has the words `S`, `ACCESS` and `KEY`.
fn words_of(key: &str) -> Vec<String> {
    key.split(|c: char| !c.is_alphabetic()).flat_map(pieces).map(str::to_uppercase).collect()
}

fn is_secret_word(word: &str) -> bool {
    let ends_so = |ending: &str| word.ends_with(ending) || singular(word).ends_with(ending);
    // `PASSWORDHASH` and `SECRETVALUE`, but not `PASSWORDLESS` and `SECRETARY`.
    let holds_one = word.contains("PASSWORD") && !word.contains("PASSWORDLESS")
        || word.contains("SECRET") && !word.contains("SECRETAR");
    holds_one
        || is_in(SECRET_WORDS, word)
        || SECRET_ENDINGS.split(' ').any(ends_so) && !is_in(LOOKALIKES, word)
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word || listed == singular(word))
}

/// `PGUSER` and `sslmode`. A shorter ending would be one by chance.
fn is_glued_to(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.len() >= 4 && word.ends_with(listed))
}

fn singular(word: &str) -> &str {
    word.strip_suffix('S').unwrap_or(word)
}
