//! A client that repeats each request, on one node after another, until it has an answer.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use varlace::{Change, Set};

use crate::node::{Answer, Ask, ask, send};
use crate::support::server::wait_until;

pub(crate) const WRITERS: usize = 8;
pub(crate) const SETS: usize = 200;
/// How each typed secret starts.
pub(crate) const TYPED: &str = "typed-secret-";

#[derive(Debug, Default)]
pub(crate) struct Tally {
    pub(crate) done: AtomicUsize,
    /// The writers keep their last fifth for then, however long the rotation takes.
    pub(crate) was_server_killed: AtomicBool,
    clashes: AtomicUsize,
    repeats: AtomicUsize,
    dead_nodes: AtomicUsize,
    dead_servers: AtomicUsize,
}

impl Tally {
    pub(crate) fn assert_floors(&self) {
        let floors = [
            (&self.clashes, 50),
            (&self.repeats, 20),
            (&self.dead_nodes, 20),
            (&self.dead_servers, 1),
        ];
        assert!(floors.iter().all(|(count, floor)| count.load(SeqCst) >= *floor), "{self:?}");
    }
}

pub(crate) struct Writer<'a> {
    pub(crate) number: usize,
    pub(crate) ports: [u16; 3],
    pub(crate) tally: &'a Tally,
}

impl Writer<'_> {
    /// Gives the receipts of the change sets that were acknowledged, each with its revision.
    pub(crate) fn run(self) -> Vec<(String, i64)> {
        let mut landed = Vec::new();
        for nth in 0..SETS {
            if nth == SETS * 4 / 5 {
                wait_until("the server's end", || self.tally.was_server_killed.load(SeqCst));
            }
            let receipt = format!("RECEIPT_{}_{nth}", self.number);
            let commit = match nth % 16 {
                7 => self.lose_answer(nth, &receipt),
                _ => self.commit(nth, &receipt, true),
            };
            match self.insist(nth, &commit) {
                Answer::Landed { revision, is_repeat } => {
                    self.tally.repeats.fetch_add(usize::from(is_repeat), SeqCst);
                    let seen = self.insist(nth + 1, &Ask::Release);
                    assert!(
                        matches!(seen, Answer::Released { revision: newest } if newest >= revision),
                        "{seen:?}"
                    );
                    landed.push((receipt, revision));
                }
                Answer::Refused(said) => {
                    self.tally
                        .clashes
                        .fetch_add(usize::from(said.contains("is referenced")), SeqCst);
                }
                other => panic!("{other:?}"),
            }
            self.tally.done.fetch_add(1, SeqCst);
        }
        landed
    }

    /// A receipt that only this change set writes, and maybe a change that clashes with other writers'.
    fn commit(&self, nth: usize, receipt: &str, may_clash: bool) -> Ask {
        let own = format!("w{}", self.number);
        let target = format!("T{}", (nth / 4 + self.number / 2) % 3);
        let clash = match (nth + self.number) % 4 {
            0 => Set::new("hub", target, format!("{TYPED}{nth}")).secret(true).into(),
            1 => Change::set(&own, "USES", format!("${{{{ hub.{target} }}}}")),
            2 => Change::set(&own, "USES", "nothing"),
            _ => Change::unset("hub", target),
        };
        let mut changes = vec![Change::set(&own, receipt, "${{ secret() }}")];
        changes.extend(may_clash.then_some(clash));
        Ask::Commit { author: own, request: receipt.into(), changes }
    }

    /// Sends a commit to another node and hangs up, so that its repeat races with it. It clashes with
    /// nothing, or it could land after its repeat was refused.
    fn lose_answer(&self, nth: usize, receipt: &str) -> Ask {
        let commit = self.commit(nth, receipt, false);
        drop(send(self.port(nth + 2), &commit));
        commit
    }

    fn insist(&self, nth: usize, request: &Ask) -> Answer {
        for attempt in 0..6_000 {
            match ask(self.port(nth + attempt), request) {
                Err(_) => _ = self.tally.dead_nodes.fetch_add(1, SeqCst),
                Ok(Answer::Transient) => {
                    self.tally.dead_servers.fetch_add(1, SeqCst);
                    std::thread::sleep(Duration::from_millis(20));
                }
                Ok(answer) => return answer,
            }
        }
        panic!("no node answers");
    }

    fn port(&self, nth: usize) -> u16 {
        self.ports[(self.number + nth) % 3]
    }
}
