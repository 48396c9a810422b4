//! The one pass over every stored value.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashMapExt};
use smol_str::SmolStr;
use varlace_grammar::Syntax;

use super::references::{for_each_use, may_use};
use super::{Holder, Index, Uses};
use crate::{Environment, Tier, Variables};

/// Room for this many spares most lists from growing while the index is built.
const USUAL_HOLDERS: usize = 32;

/// One tier of one service.
struct Table<'a> {
    service: Option<&'a str>,
    name: SmolStr,
    tier: Tier,
    variables: &'a Variables,
}

/// By key, the variables that want it, each as its table and its own key.
type Found<'a> = BTreeMap<Option<&'a str>, Vec<(&'a Table<'a>, &'a String)>>;

impl Index {
    pub(crate) fn of(syntax: &Syntax, environment: &Environment) -> Self {
        let tables = tables(environment);
        let mut of_services: HashMap<&str, Found<'_>> = HashMap::with_capacity(tables.len());
        let mut of_heirs = Found::new();
        for table in &tables {
            for (key, variable) in table.variables.iter().filter(|(_, variable)| may_use(variable))
            {
                for_each_use(
                    syntax,
                    table.service,
                    variable,
                    #[inline(always)]
                    |wanted| {
                        let found = match wanted.service {
                            Some(name) => of_services.entry(name).or_default(),
                            None => &mut of_heirs,
                        };
                        let holders = found
                            .entry(wanted.key)
                            .or_insert_with(|| Vec::with_capacity(USUAL_HOLDERS));
                        let is_repeated =
                            holders.last().is_some_and(|&(_, last)| std::ptr::eq(last, key));
                        if !is_repeated {
                            holders.push((table, key));
                        }
                    },
                );
            }
        }
        let mut index = Self { heirs: uses(of_heirs), ..Self::default() };
        for (service, found) in of_services {
            index.services.insert_mut(service.into(), uses(found));
        }
        index
    }
}

fn uses(found: Found<'_>) -> Uses {
    let mut uses = Uses::default();
    for (key, holders) in found {
        uses.push(key, &holders, |(table, key)| Holder::new(table.name.clone(), table.tier, key));
    }
    uses
}

/// In the order in which holders sort.
fn tables(environment: &Environment) -> Vec<Table<'_>> {
    let shared = Table {
        service: None,
        name: SmolStr::default(),
        tier: Tier::Shared,
        variables: &environment.shared,
    };
    let mut tables = vec![shared];
    for (name, service) in environment.services() {
        for (tier, variables) in
            [(Tier::File, &service.file), (Tier::Variables, &service.variables)]
        {
            if !variables.is_empty() {
                tables.push(Table { service: Some(name), name: name.into(), tier, variables });
            }
        }
    }
    tables
}
