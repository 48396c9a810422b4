//! A commit does what was reviewed or nothing, and an unrelated change does not stop it.

use serde_json::{from_str, to_string};
use varlace::{Action, Change, Difference, Kind, Options, Plan, ServiceAction, Staged};

use crate::history::{Dice, Generator, for_each_step};

/// What a plan writes, and which values it changes.
fn deeds(plan: &Plan) -> impl PartialEq + std::fmt::Debug + use<> {
    let edits = plan.delta().edits().clone();
    let before = &plan.undo().apply_to(plan.environment()).unwrap();
    let effects = plan.effects().iter().flat_map(|(service, effects)| {
        effects.iter().map(move |effect| (service.clone(), effect.key.clone(), effect.action))
    });
    // A variable that is listed only for its references may have any text around them.
    let is_written = |difference: &Difference| {
        let mut written = edits.put.iter().map(|put| (&put.address.service, &put.address.key));
        difference.action != Action::Changed
            || written.any(|name| name == (&difference.service, &difference.key))
    };
    let replaced = Vec::from_iter(plan.differences().iter().map(|difference| {
        (
            difference.before.clone().filter(|_| is_written(difference)),
            difference.references.clone(),
        )
    }));
    let mut services = plan.services().to_vec();
    for service in services.iter_mut().filter(|service| service.action == ServiceAction::Updated) {
        // The settings that it does not change are others' to change.
        let Some(after) = &mut service.after else { continue };
        let changes = |name: &str| service.settings.iter().any(|setting| setting == name);
        after.port.take_if(|_| !changes("port"));
        after.host.take_if(|_| !changes("host"));
        after.inherit &= changes("inherit");
        after.declarations.clear();
        // Another service may have taken its name.
        after.kind = Kind::App;
    }
    let declared = edits.redeclared(before).into_iter().map(|each| format!("{each:?}"));
    let declared = Vec::from_iter(declared);
    (declared, edits.put, edits.deleted, services, Vec::from_iter(effects), replaced)
}

#[test]
fn a_commit_does_what_was_reviewed() {
    let tally = for_each_step(|step, tally| {
        let options = Options::default();
        let Ok((staged, reviewed)) = step.snapshot.stage(step.changes.to_vec(), options) else {
            return;
        };
        let staged: Staged = from_str(&to_string(&staged).unwrap()).unwrap();
        let at_once = step.snapshot.commit(&staged, options).unwrap();
        assert_eq!((at_once.delta(), at_once.summary()), (reviewed.delta(), reviewed.summary()));
        let edits = reviewed.delta().edits().clone();
        assert_eq!(reviewed.snapshot().commit(&staged, options).is_ok(), edits.is_empty());
        tally.count_if("draws", edits.put.iter().any(|put| !put.variable.draws().is_empty()));

        // No value references `Z`, and it cannot take a release over the limit.
        let mut dice = Dice::new(step.seed);
        let stays = |(name, _): &(&str, _)| {
            let takes_it_away = |change: &Change| match change {
                Change::RenameService { service, .. } => service == name,
                _ => *change == Change::remove_service(*name),
            };
            !step.changes.iter().any(takes_it_away)
                && reviewed.environment().service(name).is_some()
        };
        if let Some((service, _)) = dice.any(step.before.services().filter(stays))
            && let Ok(later) = step.snapshot.apply([Change::set(service, "Z", "")])
        {
            let committed = later.snapshot().commit(&staged, options).unwrap();
            assert_eq!(deeds(&committed), deeds(&reviewed));
            tally.count("after an unrelated change");
        }

        let between = Generator::new(step.dialect, dice).change_set(step.engine, step.before);
        let Ok(later) = step.snapshot.apply(between) else { return };
        match later.snapshot().commit(&staged, options) {
            Ok(committed) => {
                assert_eq!(deeds(&committed), deeds(&reviewed));
                tally.count("after any change");
            }
            Err(refused) => tally.count(refused.errors[0].code()),
        }
    });
    tally.assert_floors(&[
        ("draws", 100),
        ("after an unrelated change", 500),
        ("after any change", 250),
        ("stale_review", 40),
    ]);
}
