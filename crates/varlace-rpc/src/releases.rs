//! `resolve` and `redact`.

use varlace::{FingerprintKey, Release};

use crate::answer::{Body, Report};
use crate::failure::{Failure, required};
use crate::ops::Target;
use crate::request::{Op, Request};

pub(crate) fn release(target: &Target<'_>, request: &Request) -> Result<Body, Failure> {
    let chunks = match request.op {
        Op::Redact => Some(required(request.chunks.as_deref(), "chunks")?),
        _ => None,
    };
    let service = required(request.service.as_deref(), "service")?;
    let key =
        request.fingerprint_key.as_ref().map(|key| FingerprintKey::new(key.expose().as_bytes()));
    let key = key
        .transpose()
        .map_err(|short| Failure::bad_request(format!("fingerprint_key: {short}")))?;

    let (commit, supplied) = (request.commit.as_deref(), &request.supplied);
    let asking = request.access.as_ref().map(|access| (target.snapshot(), access));
    let (engine, environment) = target.parts();
    let release = match &asking {
        Some((snapshot, access)) => snapshot.for_caller(*access).resolve(service, commit, supplied),
        None => engine.resolve_with(environment, service, commit, supplied),
    };
    match (release, chunks) {
        (Ok(release), Some(chunks)) => redact(&release, chunks),
        (Ok(release), None) => Ok(values(&release, key.as_ref())),
        (Err(problem), _) => Ok(Body::Refused(problem.into())),
    }
}

fn values(release: &Release<'_>, key: Option<&FingerprintKey>) -> Body {
    let secret = release.iter().filter(|(_, value)| value.holds_secret());
    Body::Release {
        variables: release.iter().map(|(key, value)| (key.into(), value.expose().into())).collect(),
        masked: secret.map(|(key, value)| (key.into(), value.masked().into())).collect(),
        fingerprint: key.map(|key| release.fingerprint(key)),
        warnings: release.warnings().to_vec(),
    }
}

fn redact(release: &Release<'_>, chunks: &[String]) -> Result<Body, Failure> {
    let redactor = release.redactor().map_err(|error| Failure::bad_request(error.to_string()))?;
    let (mut stream, mut text) = (redactor.stream(), Vec::new());
    for chunk in chunks {
        stream.push(chunk.as_bytes(), &mut text);
    }
    stream.finish(&mut text);
    let report = Report::Text(String::from_utf8_lossy(&text).into());
    Ok(Body::Report { report, warnings: release.warnings().to_vec() })
}
