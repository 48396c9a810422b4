//! The four calls, on one shop. In a text, `‸` is the caret.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::string_slice)]

use serde_json::json;
use varlace::{
    Change, Declaration, Dialect, Engine, Environment, Grants, Set, Snapshot, ValueType,
};
use varlace_ide::{Context, Field, Offer, OfferKind, Severity, Units};

fn shop(dialect: Dialect) -> Snapshot {
    let port = Declaration::default().value_type(ValueType::Port).description("Where it listens");
    let changes = [
        Change::add_database("postgres", "postgres"),
        Change::add_service("web"),
        Change::add_service("worker"),
        Set::shared("LOG_LEVEL", "info").into(),
        Change::set("web", "URL", "http://web"),
        Change::set("web", "ADMIN_PORT", "81"),
        Change::declare("web", "ADMIN_PORT", port),
        Set::new("web", "TOKEN", "tulip-4471").secret(true).into(),
        Change::set("web", "HOOK", "${{ web.URL }}/hook"),
        Change::set("worker", "WEB", "${{ web.HOOK }}"),
        Change::set_from("worker", "VAULTED", "vault:kv/worker#key"),
    ];
    let plan = Engine::new(dialect).apply(&Environment::default(), changes).unwrap();
    plan.snapshot().clone()
}

fn standard() -> Context {
    shop(Dialect::standard()).into()
}

fn offers(field: Field<'_>, marked: &str) -> Vec<Offer> {
    field.complete(&marked.replace('‸', ""), marked.find('‸').unwrap()).unwrap()
}

fn labels(field: Field<'_>, marked: &str) -> Vec<String> {
    offers(field, marked).into_iter().map(|offer| offer.label).collect()
}

fn take(marked: &str, offer: &Offer) -> String {
    let mut text = marked.replace('‸', "");
    text.replace_range(offer.range.start..offer.range.end, &offer.text);
    text.insert(offer.caret, '‸');
    text
}

#[track_caller]
fn check_best(field: Field<'_>, cases: &[(&str, &str)]) {
    for (before, after) in cases {
        let best = offers(field, before).first().map(|offer| take(before, offer));
        assert_eq!(best.as_deref().unwrap_or("nothing"), *after, "{before}");
    }
}

#[test]
fn an_offer_replaces_the_whole_name_and_no_more() {
    check_best(
        standard().field(Some("web"), "NEW"),
        &[
            ("${{ postgres.DATABA‸SE_URL }}", "${{ postgres.DATABASE_URL‸ }}"),
            ("${{ postgres.DATABSE_URL‸ }}", "${{ postgres.DATABASE_URL‸ }}"),
            ("${{ postgres.data‸X | base64 }}/1", "${{ postgres.DATABASE_URL‸ | base64 }}/1"),
            ("${{ postgres.data‸ | base64", "${{ postgres.DATABASE_URL‸ | base64"),
            ("${{ pos‸tgrs.DATABASE_URL }}", "${{ postgres.‸DATABASE_URL }}"),
            ("é ${{ pos‸t and more", "é ${{ postgres.‸ and more"),
            ("(${{ web.UR‸, or not)", "(${{ web.URL }}‸, or not)"),
            ("(at ${{ web.UR‸)", "(at ${{ web.URL }}‸)"),
            ("${{web.UR‸/a", "${{web.URL}}‸/a"),
            ("${{ UR‸ ${{ TOKEN }}", "${{ URL }}‸ ${{ TOKEN }}"),
            ("${{ a ${{ TOK‸", "${{ a ${{ TOKEN }}‸"),
            ("${{ postgres.passw‸", "${{ postgres.POSTGRES_PASSWORD }}‸"),
            ("${{ postgres . DATA‸ }}", "${{ postgres . DATABASE_URL‸ }}"),
            ("https://${{ postg‸example.com/a", "https://${{ postgres.‸example.com/a"),
            ("${{ web.U‸example.com", "${{ web.URL }}‸example.com"),
            ("${{ URL | js‸ hex }}", "${{ URL | json‸ hex }}"),
            ("${{ host(wo‸ }}", "${{ host(worker)‸ }}"),
            ("${{ ho‸", "${{ host(‸) }}"),
            ("${{ host(wo‸) }}", "${{ host(worker‸) }}"),
            ("${{ host(wo‸", "${{ host(worker) }}‸"),
            ("${{ secre‸(24) }}", "${{ secret‸(24) }}"),
            ("${{ URL | urle‸ }}", "${{ URL | urlencode‸ }}"),
            ("${{ URL | ‸", "${{ URL | default(\"‸\") }}"),
            ("${{ '}}' | jw‸ }}", "${{ '}}' | jwt(‸) }}"),
            ("${{ URL | default(web.TO‸) }}", "${{ URL | default(web.TOKEN‸) }}"),
        ],
    );
}

#[test]
fn nothing_is_offered_where_no_name_can_stand() {
    let context = standard();
    for marked in [
        "‸hello ${{ post",
        "$‸{{ URL }}",
        "${{ URL }‸}",
        "${{ URL }}‸",
        "${{ \"post‸\" }}",
        "${{ URL | default(\"a ${{ ‸\") }}",
        "${{ secret(‸) }}",
        "${{ secret(32) ‸}}",
        "${{ URL | bcrypt(‸) }}",
        "${{ nowhere.‸",
    ] {
        assert_eq!(labels(context.field(Some("web"), "NEW"), marked), [""; 0], "{marked}");
    }
    let later_filters = labels(context.field(Some("web"), "NEW"), "${{ URL | json | ‸");
    assert!(later_filters.contains(&"hex".into()) && !later_filters.contains(&"default".into()));
}

#[test]
fn each_dialect_gets_its_own_forms() {
    let (nebula, shed) = (shop(Dialect::nebula()).into(), shop(Dialect::shed()).into());
    let first = |context: &Context| labels(context.field(Some("web"), "NEW"), "${{ ‸");
    assert_eq!(first(&nebula), ["postgres", "web", "worker", "host", "secret"]);
    assert!(first(&shed).contains(&"URL".into()) && !first(&shed).contains(&"secret".into()));

    let services = json!({ "Cal.com": { "variables": { "A": "1" } }, "My App": { "variables": { "B": "1" } } });
    let environment = serde_json::from_value(json!({ "services": services })).unwrap();
    let railway = Context::from(Engine::new(Dialect::railway()).snapshot(environment));
    check_best(
        railway.field(None, "NEW"),
        &[
            ("${{cal‸", "${{\"Cal.com\".‸"),
            ("${{\"Cal.com\".‸}}", "${{\"Cal.com\".A‸}}"),
            ("${{ My‸ Ap.B }}", "${{ My App.‸B }}"),
            (r#"{"a":{"b":"${{ My App.‸","c":5}}"#, r#"{"a":{"b":"${{ My App.B }}‸","c":5}}"#),
            ("${{ My App.‸ }}", "${{ My App.B‸ }}"),
        ],
    );
}

#[test]
fn no_offer_closes_a_cycle_or_needs_a_commit() {
    let context = standard();
    let field = context.field(Some("web"), "URL");
    let own = labels(field, "${{ web.‸");
    assert_eq!(own[..3], ["ADMIN_PORT", "LOG_LEVEL", "TOKEN"]);
    assert!(own[3..].iter().all(|key| key.starts_with("VARLACE_") && !key.contains("COMMIT")));
    assert!(!labels(field, "${{ worker.‸").contains(&"WEB".into()));
    assert_eq!(offers(field, "${{ ADM‸")[0].detail, "Where it listens");
    assert!(!labels(context.field(None, "LOG_LEVEL"), "${{ web.‸").contains(&"LOG_LEVEL".into()));
}

/// Takes every offer, and every offer after that, until the expression is whole.
#[test]
fn every_reference_on_offer_is_accepted() {
    for name in Dialect::PRESETS {
        let snapshot = shop(Dialect::preset(name).unwrap());
        let view = snapshot.engine().view(snapshot.environment());
        let (real, seen) = (snapshot.clone().into(), Context::of_view(snapshot.engine(), &view));
        let mut finished = 0;
        for (service, key) in [(Some("web"), "URL"), (Some("worker"), "NEW"), (None, "LOG_LEVEL")] {
            let (field, of_view) = (Context::field(&real, service, key), seen.field(service, key));
            let mut texts = vec!["${{ ‸".to_owned()];
            while let Some(marked) = texts.pop() {
                // Where every value is secret, a view shows no reference, and so no cycle.
                if !snapshot.engine().dialect().policy.all_secret {
                    assert_eq!(
                        offers(field, &marked),
                        offers(of_view, &marked),
                        "{name}: {marked}"
                    );
                }
                for offer in offers(field, &marked) {
                    let next = take(&marked, &offer);
                    if next.ends_with(".‸") || offer.label == "host" {
                        texts.push(next);
                    } else if offer.kind != OfferKind::Function {
                        let text = next.replace('‸', "");
                        assert_eq!(field.problems(&text), [], "{name}: {text}");
                        assert_eq!(of_view.problems(&text), [], "{name}: {text}");
                        finished += 1;
                    }
                }
            }
        }
        assert!(finished > 30, "{name}: {finished}");
    }
}

#[test]
fn all_of_many_services_are_offered() {
    let apps = (0..300).map(|n| Change::add_service(format!("app-{n}")));
    let plan = Engine::default().apply(&Environment::default(), apps).unwrap();
    let context = Context::from(plan.snapshot().clone());
    assert_eq!(labels(context.field(None, "A"), "${{ app-‸").len(), 300);
    assert_eq!(labels(context.field(None, "A"), "${{ app-20‸")[..2], ["app-20", "app-200"]);
}

#[test]
fn tokens_say_what_each_stretch_is() {
    let text = "é${{ host(web) }}${{ A | default(db.B) | bcrypt(4) }}${{ 'x' }}${{ ? }}";
    let tokens = standard().field(None, "A").highlight(text);
    let mut named = Vec::new();
    for token in tokens.iter().filter(|token| json!(token.kind) != "punctuation") {
        named.push(format!("{:?} {}", token.kind, &text[token.range.start..token.range.end]));
    }
    let expected = "Text é, Function host, Service web, Key A, Filter default, Service db, Key B, \
                    Filter bcrypt, Word 4, String 'x', Invalid ${{ ? }}";
    assert_eq!(named.join(", "), expected);
}

#[test]
fn a_problem_has_the_range_of_its_fault_or_else_the_whole() {
    let context = standard();
    let found = |key: &str, text: &str| {
        let problems = context.field(Some("web"), key).units(Units::Utf16).problems(text);
        Vec::from_iter(problems.iter().map(|each| (each.code, each.range.start..each.range.end)))
    };
    assert_eq!(
        found("A", "😀${{ x() }}é${{ B }}"),
        [("unknown_function", 2..12), ("unknown_key", 13..21)]
    );
    assert_eq!(found("ADMIN_PORT", "é1"), [("wrong_shape", 0..2)]);
    assert_eq!(found("URL", "é${{ worker.WEB }}")[0].0, "cycle");

    let warned = context.field(Some("postgres"), "POSTGRES_DB").problems("other");
    assert_eq!((warned[0].severity, warned[0].code), (Severity::Warning, "first_start_only"));
    let quotes = |field: Field<'_>| field.problems("${{ poppy! }}")[0].message.contains("poppy");
    let (plain, secret) = (context.field(Some("web"), "A"), context.field(Some("web"), "TOKEN"));
    assert_eq!([quotes(plain), quotes(secret), quotes(plain.secret(true))], [true, false, false]);
}

#[test]
fn a_target_exists_and_is_readable() {
    let (context, grants) = (standard(), Grants::default().read(["web.*"]).unwrap());
    let text = "${{ URL | default(worker.WEB) }}${{ host(postgres) }}${{ web.NONE }}";
    let names =
        |field: Field<'_>| {
            let targets = field.targets(text).into_iter();
            Vec::from_iter(targets.map(|each| {
                json!([&text[each.range.start..each.range.end], each.service, each.key])
            }))
        };
    let field = context.field(Some("web"), "A");
    let all = json!([
        ["URL", "web", "URL"],
        ["worker.WEB", "worker", "WEB"],
        ["postgres", "postgres", null]
    ]);
    assert_eq!(json!(names(field)), all);
    assert_eq!(json!(names(field.access(&grants))), json!([all[0]]));
    assert_eq!(field.target(text, 8).unwrap(), None);
}

#[test]
fn a_view_judges_as_its_environment_does() {
    let changes = [
        Change::set("web", "SESSION", "v1.${{ secret(32) }}${{ URL }}"),
        Change::set("web", "HASH", "${{ TOKEN | bcrypt }}"),
        Change::set("web", "PEER", "http://${{ host(worker) }}/${{ uuid() }}"),
        Change::set("web", "MIXED", "${{ postgres.POSTGRES_DB }}${{ URL }}"),
    ];
    let snapshot = shop(Dialect::standard()).apply(changes).unwrap().snapshot().clone();
    let grants = Grants::default()
        .write(["web.*"])
        .unwrap()
        .read(["web.*", "worker.*", "postgres.VARLACE_PRIVATE_PORT"])
        .unwrap();
    let sent = json!(snapshot.for_caller(&grants).view());
    assert!(!sent.to_string().contains("4471") && !sent.to_string().contains("POSTGRES"));
    let seen = Context::of_view(snapshot.engine(), &serde_json::from_value(sent).unwrap());
    let real = Context::from(snapshot);

    for (key, text, code) in [
        ("A", "${{ HASH }}${{ SESSION }}${{ PEER }}${{ MIXED }}${{ worker.VAULTED }}", None),
        ("A", "${{ LOG_LEVEL }}${{ postgres.VARLACE_PRIVATE_PORT }}", None),
        ("URL", "${{ SESSION }}", Some("cycle")),
        ("URL", "${{ MIXED }}", Some("cycle")),
        ("ADMIN_PORT", "${{ PEER | json }}x", Some("wrong_shape")),
        ("PEER", "${{ nope() }}", Some("unknown_function")),
        ("A", "${{ postgres.POSTGRES_DB }}", Some("forbidden")),
    ] {
        for context in [&real, &seen] {
            let problems = context.field(Some("web"), key).access(&grants).problems(text);
            assert_eq!(problems.first().map(|first| first.code), code, "{text}: {problems:?}");
        }
    }
}

/// Each caret of each short text, in both units.
#[test]
fn no_text_gives_a_range_that_does_not_fit() {
    let parts = ["", "${{", " ", "}}", "web", ".", "😀", "\"", "|", "host(", ")"];
    let longer = |texts: Vec<String>| {
        texts.iter().flat_map(|text| parts.map(|part| text.clone() + part)).collect()
    };
    let texts: Vec<String> = (0..3).fold(vec!["${{".to_owned()], |texts, _| longer(texts));
    let mut offered = 0;
    for dialect in [Dialect::standard(), Dialect::shed(), Dialect::railway()] {
        let context = Context::from(shop(dialect));
        let bytes = context.field(Some("web"), "A");
        for text in &texts {
            let units = |byte: usize| text[..byte].encode_utf16().count();
            let mut end = 0;
            for (token, same) in
                bytes.highlight(text).iter().zip(bytes.units(Units::Utf16).highlight(text))
            {
                assert_eq!(
                    (token.range.start, units(token.range.end)),
                    (end, same.range.end),
                    "{text}"
                );
                end = token.range.end;
            }
            assert_eq!(end, text.len(), "{text}");
            for caret in 0..text.len() + 2 {
                let Ok(offers) = bytes.complete(text, caret) else {
                    assert!(!text.is_char_boundary(caret), "{text}");
                    continue;
                };
                let same = bytes.units(Units::Utf16).complete(text, units(caret)).unwrap();
                for (offer, same) in offers.iter().zip(same) {
                    assert!((offer.range.start..=offer.range.end).contains(&caret), "{text}");
                    assert_eq!(
                        [offer.range.start, offer.range.end].map(units),
                        [same.range.start, same.range.end]
                    );
                    offered += 1;
                }
            }
        }
    }
    assert!(offered > 10_000, "{offered}");
}

#[test]
fn a_text_over_the_limit_is_refused_unread() {
    let (context, text) = (standard(), "${{ URL }}".repeat(7_000));
    let field = context.field(Some("web"), "A");
    assert_eq!((field.highlight(&text).len(), field.targets(&text).len()), (1, 0));
    assert_eq!(field.complete(&text, 4).unwrap(), []);
    assert_eq!(field.problems(&text)[0].code, "value_too_large");
}
