use std::fmt;
use std::str::FromStr;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};
use hmac::{Hmac, Mac};
use sha2::{Digest, Sha256};
use varlace_eval::Draws;
use zeroize::Zeroizing;

use super::SealError;
use super::text::NONCE;
use crate::dialect::to_hex;

const PREFIX: &str = "varlace-key-";

/// A key of 256 bits. `Debug` prints only its id.
#[derive(Clone)]
pub struct Key {
    bytes: Zeroizing<[u8; 32]>,
    id: String,
}

impl Key {
    /// A new random key.
    pub fn generate() -> Result<Self, SealError> {
        Ok(Self::from_bytes(Draws::from_os()?.bytes()))
    }

    /// The key of these bytes, such as a data key from a key management service.
    pub fn from_bytes(bytes: [u8; 32]) -> Self {
        // The id is made from the key, so a mistyped key is a wrong key, and not a sign of tampering.
        let digest = Sha256::new_with_prefix("varlace key id").chain_update(bytes).finalize();
        Self { bytes: bytes.into(), id: to_hex(digest.get(..8).unwrap_or_default()) }
    }

    /// 16 hex digits that name the key in sealed text. They are no secret.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The key as text, which `parse` reads back.
    pub fn expose(&self) -> Zeroizing<String> {
        let mut text = Zeroizing::new(String::with_capacity(64) + PREFIX);
        BASE64.encode_string(&self.bytes, &mut text);
        text
    }

    /// A nonce that nobody can foresee, and that no other associated data and plaintext have.
    pub(super) fn nonce_for(&self, associated: &[u8], plaintext: &[u8]) -> Option<[u8; NONCE]> {
        let mut hash = Hmac::<Sha256>::new_from_slice(&*self.bytes).ok()?;
        hash.update(format!("varlace nonce {}:", associated.len()).as_bytes());
        hash.update(associated);
        hash.update(plaintext);
        hash.finalize().into_bytes().first_chunk().copied()
    }

    pub(super) fn cipher(&self) -> XChaCha20Poly1305 {
        XChaCha20Poly1305::new((&*self.bytes).into())
    }
}

impl FromStr for Key {
    type Err = SealError;

    fn from_str(text: &str) -> Result<Self, SealError> {
        let bytes = text
            .trim()
            .strip_prefix(PREFIX)
            .and_then(|text| BASE64.decode(text).ok())
            .map(Zeroizing::new);
        bytes
            .and_then(|bytes| bytes.as_slice().try_into().ok())
            .map(Self::from_bytes)
            .ok_or(SealError::MalformedKey)
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Key").field(&self.id).finish()
    }
}
