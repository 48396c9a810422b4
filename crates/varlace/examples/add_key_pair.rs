//! Adds a WireGuard key pair: `private_key()` draws one half, and `| public_key` gives the other.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use varlace::eval::{Function, Output, Rejection};
use varlace::resolve::Filter;
use varlace::{Change, Dialect, Engine, Environment};
use x25519_dalek::{X25519_BASEPOINT_BYTES, x25519};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let private_key = Function::new("private_key()", |arguments, draws| match arguments {
        [] => Ok(Output::secret(BASE64_STANDARD.encode(draws.bytes::<32>()))),
        _ => Err(Rejection::BadArguments),
    });
    let public_key = Filter::fallible(0..=0, |input, output| {
        let bytes = BASE64_STANDARD.decode(input.text).ok().and_then(|bytes| bytes.try_into().ok());
        let private = bytes.ok_or("its input is not 32 bytes in base64")?;
        BASE64_STANDARD.encode_string(x25519(private, X25519_BASEPOINT_BYTES), output);
        Ok(())
    });
    let dialect = Dialect::standard()
        .with_function("private_key", private_key)
        .with_filter("public_key", public_key.public());
    let engine = Engine::new(dialect);

    let plan = engine.apply(
        &Environment::default(),
        [
            Change::add_service("vpn"),
            Change::add_service("peer"),
            Change::set("vpn", "PRIVATE_KEY", "${{ private_key() }}"),
            Change::set("vpn", "PUBLIC_KEY", "${{ PRIVATE_KEY | public_key }}"),
            Change::set("peer", "VPN_KEY", "${{ vpn.PUBLIC_KEY }}"),
        ],
    )?;
    let release = engine.resolve(plan.environment(), "vpn")?;
    let private = release.get("PRIVATE_KEY").ok_or("no private key")?;
    let public = release.get("PUBLIC_KEY").ok_or("no public key")?;
    println!("PRIVATE_KEY={}\nPUBLIC_KEY={}", private.masked(), public.masked());
    assert_eq!((&*private.masked(), &*public.masked()), ("***", public.expose()));
    let log = format!("{} {}", private.expose(), public.expose());
    assert_eq!(
        release.redactor()?.redact(log.as_bytes()),
        format!("*** {}", public.expose()).as_bytes()
    );

    let rotated = engine.apply(plan.environment(), [Change::rotate("vpn", "PRIVATE_KEY")])?;
    assert_eq!(rotated.redeploy(), [["vpn"], ["peer"]]);

    let refused = engine.apply(plan.environment(), [Change::set("vpn", "PRIVATE_KEY", "tulip")]);
    let message = refused.err().ok_or("accepted")?.to_string();
    println!("{message}");
    assert!(message.contains("not 32 bytes") && !message.contains("tulip"));
    Ok(())
}
