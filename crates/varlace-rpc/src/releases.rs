//! `resolve` and `redact`.

use varlace::redact::Redactor;
use varlace::{FingerprintKey, Problem, Release};

use crate::answer::{Body, Report};
use crate::failure::{Failure, required};
use crate::ops::Target;
use crate::request::Request;

pub(crate) fn resolve(target: &Target, request: &Request) -> Result<Body, Failure> {
    let key =
        request.fingerprint_key.as_ref().map(|key| FingerprintKey::new(key.expose().as_bytes()));
    let key = key
        .transpose()
        .map_err(|short| Failure::bad_request(format!("fingerprint_key: {short}")))?;
    with_release(target, request, |release| Ok(values(release, key.as_ref())))
}

pub(crate) fn redact(target: &Target, request: &Request) -> Result<Body, Failure> {
    let chunks = required(request.chunks.as_deref(), "chunks")?;
    let (redactor, warnings) = redactor(target, request)?;
    let (mut stream, mut text) = (redactor.stream(), Vec::new());
    for chunk in chunks {
        stream.push(chunk.as_bytes(), &mut text);
    }
    stream.finish(&mut text);
    Ok(Body::Report { report: Report::Text(String::from_utf8_lossy(&text).into()), warnings })
}

/// What masks the log of a release, and the release's warnings.
pub(crate) fn redactor(
    target: &Target,
    request: &Request,
) -> Result<(Redactor, Vec<Problem>), Failure> {
    with_release(target, request, |release| {
        let redactor = release.redactor().map_err(|error| Failure::bad_request(error.to_string()));
        Ok((redactor?, release.warnings().to_vec()))
    })
}

fn with_release<T>(
    target: &Target,
    request: &Request,
    make: impl FnOnce(&Release<'_>) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let service = required(request.service.as_deref(), "service")?;
    let (commit, supplied) = (request.commit.as_deref(), &request.supplied);
    let asking = request.access.as_ref().map(|access| (target.snapshot(), access));
    let (engine, environment) = target.parts();
    let release = match &asking {
        Some((snapshot, access)) => snapshot.for_caller(*access).resolve(service, commit, supplied),
        None => engine.resolve_with(environment, service, commit, supplied),
    };
    make(&release?)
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
