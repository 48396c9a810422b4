//! Nebula's fixed messages.

use varlace_ast::ErrorKind;

use crate::{Cause, ChangeError, Problem};

pub(super) fn message(problem: &Problem) -> Option<String> {
    match (problem.cause(), problem.blocks()) {
        (Cause::Change(ChangeError::StagedService { service }), _) => Some(format!(
            "{service} is staged in a change set and doesn't exist yet: reference it from the same \
             change set, or commit that change set first."
        )),
        (Cause::Change(_) | Cause::Reported(_), _) => None,
        (Cause::Language(kind), None) => refusal(kind, problem),
        (Cause::Language(kind), Some(service)) => {
            let reason = blocker(kind, problem).unwrap_or_else(|| problem.message().to_owned());
            Some(format!("{service} can't be deployed: {reason}."))
        }
    }
}

fn refusal(kind: &ErrorKind, problem: &Problem) -> Option<String> {
    const FORMS: &str = "${{ service.KEY }}, ${{ secret(N) }} or ${{ host(service) }}";
    let key = problem.key().unwrap_or_default();
    Some(match kind {
        ErrorKind::Unterminated => {
            "has an unterminated \"${{\" with no matching \"}}\"; close it, or \
                                    remove the \"${{\" if it is literal text."
                .to_owned()
        }
        ErrorKind::EmptyExpression => {
            format!("has an empty ${{{{ }}}}; write {FORMS} between the braces.")
        }
        ErrorKind::InvalidExpression { text } => {
            format!("{} is not a reference or a function. Write {FORMS}.", braced(text.as_str()))
        }
        ErrorKind::InvalidReference { text } => format!(
            "{} is not a valid reference: a service slug is lowercase letters, digits and hyphens, \
             and a key is UPPER_SNAKE_CASE, as in ${{{{ db.DATABASE_URL }}}}.",
            braced(text.as_str())
        ),
        // The fixed message would hide a function that a host has added.
        ErrorKind::UnknownFunction { name, choices } if choices.names() == ["host", "secret"] => {
            format!(
                "{}() is not a supported function. Use ${{{{ secret(N) }}}} for a random secret (N from \
             16 to 128), or ${{{{ host(service) }}}} for a service's in-cluster host name.",
                name.as_str()
            )
        }
        ErrorKind::BadArguments { name, arguments, .. } if name == "secret" => format!(
            "${{{{ secret({}) }}}} must look like ${{{{ secret() }}}} or ${{{{ secret(N) }}}}, N a \
             whole number from 16 to 128.",
            arguments.as_str()
        ),
        ErrorKind::BadArguments { name, arguments, .. } if name == "host" => format!(
            "${{{{ host({}) }}}} must name a service: ${{{{ host(service) }}}}, with the service's slug.",
            arguments.as_str()
        ),
        ErrorKind::OutOfRange { name, arguments, .. } if name == "secret" => format!(
            "${{{{ secret({0}) }}}} draws between 16 and 128 characters, not {0}; write \
             ${{{{ secret(32) }}}} or another length in that range.",
            arguments.as_str()
        ),
        ErrorKind::UnknownHost { service, choices } => format!(
            "host({}) names no service in this project. Use the slug of one of: {choices}.",
            service.as_str()
        ),
        ErrorKind::InputOutsideTemplate { key } => format!(
            "inputs.{} only exists inside templates; in a service variable write the value itself, \
             or reference another service's variable as ${{{{ service.KEY }}}}.",
            key.as_str()
        ),
        ErrorKind::MissingService { target, choices } => format!(
            "{key} references {target}, but this project has no service {}. Services here: {choices}.",
            target.service()
        ),
        ErrorKind::MissingKey { target, choices } => {
            let (slug, environment) = (target.service(), problem.environment());
            let fix = match choices.names() {
                [] => format!("Add it to {slug} first."),
                _ => format!("Pick one of: {choices}, or add it to {slug} first."),
            };
            let missing = target.key();
            format!(
                "{key} references {target}, but {slug} has no variable {missing} in {environment}. {fix}"
            )
        }
        _ => return None,
    })
}

fn blocker(kind: &ErrorKind, problem: &Problem) -> Option<String> {
    let (path, variable) = (problem.chain(), problem.chain().last()?);
    Some(match kind {
        ErrorKind::Cycle { chain } => {
            format!("variable references form a cycle: {chain}; replace one of them with a value")
        }
        ErrorKind::TooDeep { limit, chain } => format!(
            "variable references nest deeper than {limit}: {chain}; point the first one closer to the value"
        ),
        ErrorKind::MissingService { target, .. } => format!(
            "{variable} references service \"{}\", which is not in this environment's project: \
             {path} -> {target}; fix the slug or remove the reference",
            target.service()
        ),
        ErrorKind::MissingKey { target, .. } => format!(
            "{variable} references {}, but service \"{}\" has no variable {} in this environment: \
             {path} -> {target}; add it or remove the reference",
            braced(&target.to_string()),
            target.service(),
            target.key()
        ),
        _ => return None,
    })
}

fn braced(text: &str) -> String {
    ["${{ ", text, " }}"].concat()
}
