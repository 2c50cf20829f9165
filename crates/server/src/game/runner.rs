//! Runs a room with its game: the order of a step, and where each hook comes in it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use holdthreat_engine::EventKind;
use tokio::time::Instant;

use super::hooks::{Credit, Death, Game, HostEffect};
use crate::limits;
use crate::metrics::Metrics;
use crate::protocol::{Closing, Denial, Objection, Request, RoomRequest};
use crate::room::{JoinRequest, Journey, Player, PlayerId, Refused, Room, WorkLimitExceeded};

/// Runs some of the game's code. A panic in it is counted, and becomes a refusal that gives nothing away.
pub(crate) fn guarded<T>(
    metrics: &Metrics,
    code: impl FnOnce() -> Result<T, Denial>,
) -> Result<T, Denial> {
    catch_unwind(AssertUnwindSafe(code)).unwrap_or_else(|_| {
        metrics.hook_failures.inc();
        Err(Objection::Rejected.saying("the game's code failed"))
    })
}

pub(crate) struct Runner {
    pub(crate) room: Room,
    game: Box<dyn Game>,
    metrics: Arc<Metrics>,
}

/// An event that has a hook of its own.
enum Notice {
    Effect(HostEffect),
    Death(Death),
}

impl Runner {
    pub(crate) fn new(room: Room, game: Box<dyn Game>, metrics: Arc<Metrics>) -> Self {
        let mut runner = Self { room, game, metrics };
        if runner.room.is_zone() {
            runner.call("on_start", |game, room| game.on_start(room));
        }
        runner
    }

    pub(crate) fn admit(&mut self, request: JoinRequest) -> Result<(), Box<Refused>> {
        let admitted = self.room.admit(request)?;
        if admitted.is_new {
            self.call("on_join", |game, room| game.on_join(room, admitted.id));
        }
        self.room.welcome(admitted);
        Ok(())
    }

    /// Runs some of the game's code that comes from outside the room.
    pub(crate) fn run(&mut self, code: impl FnOnce(&mut Room)) {
        self.call("Rooms::post", |_, room| {
            code(room);
            Ok(())
        });
    }

    /// Runs one step, and returns the characters that have set out for other rooms in it.
    pub(crate) fn step(&mut self, now: Instant) -> Result<Vec<Journey>, WorkLimitExceeded> {
        self.room.begin_step(now).into_iter().for_each(|player| self.handle_requests(player));
        let leavers = self.room.review_players();
        let journeys = self.remove(leavers);
        if self.room.is_time_to_start() {
            self.abandon_fight();
            self.room.start_fight();
            self.call("on_start", |game, room| game.on_start(room));
        } else if self.room.is_running() {
            self.room.step_world()?;
            for notice in self.notices() {
                match notice {
                    Notice::Effect(effect) => {
                        self.call("on_host_effect", |game, room| game.on_host_effect(room, &effect))
                    }
                    Notice::Death(death) => {
                        self.call("on_death", |game, room| game.on_death(room, &death))
                    }
                }
            }
            self.call("on_step", |game, room| game.on_step(room));
            self.report_results();
        }
        self.room.send_frames();
        self.room.save_characters();
        Ok(journeys)
    }

    /// Ends the room, and sends everyone away for this reason.
    pub(crate) fn close(mut self, why: Closing) {
        self.abandon_fight();
        self.room.begin_shutdown();
        let everyone = self.room.dismiss_all(why);
        self.remove(everyone);
    }

    fn handle_requests(&mut self, player: PlayerId) {
        for _ in 0..limits::COMMANDS_PER_STEP {
            let Some((seq, request)) = self.room.next_request(player) else { break };
            let result = request.and_then(|request| match request {
                Request::Room(RoomRequest::Message(message)) => guarded(&self.metrics, || {
                    self.game.on_message(&mut self.room, player, &message)
                }),
                request => self.room.carry_out(player, request),
            });
            self.room.answer(player, seq, result);
        }
    }

    fn remove(&mut self, players: Vec<PlayerId>) -> Vec<Journey> {
        let remove = |player| {
            self.call("on_leave", |game, room| game.on_leave(room, player));
            self.room.remove(player)
        };
        players.into_iter().filter_map(remove).collect()
    }

    fn abandon_fight(&mut self) {
        self.room.abandon_fight();
        self.report_results();
    }

    fn report_results(&mut self) {
        for result in self.room.take_results() {
            let json = serde_json::to_string(&result).unwrap_or_default();
            tracing::info!(
                room = result.room,
                outcome = result.outcome,
                result = json,
                "fight ended"
            );
            self.call("on_end", |game, room| game.on_end(room, &result));
        }
    }

    fn notices(&self) -> Vec<Notice> {
        let mut notices = Vec::new();
        for event in self.room.world().events() {
            match (event.kind, notices.last_mut()) {
                (EventKind::HostEffect { effect, source, target, amount, point, .. }, _) => {
                    notices.push(Notice::Effect(HostEffect {
                        effect,
                        source,
                        target,
                        amount,
                        point,
                    }));
                }
                (EventKind::Died { unit, killer, .. }, _) => {
                    notices.push(Notice::Death(Death { unit, killer, credit: Vec::new() }))
                }
                (
                    EventKind::Credited { to, first, damage, healing, .. },
                    Some(Notice::Death(death)),
                ) => {
                    let player = self.room.player_of(to).map(Player::id);
                    death.credit.push(Credit { unit: to, player, first, damage, healing });
                }
                _ => {}
            }
        }
        notices
    }

    /// Calls a hook whose error has nobody to go to but the log.
    fn call(
        &mut self,
        hook: &str,
        call: impl FnOnce(&mut dyn Game, &mut Room) -> Result<(), Denial>,
    ) {
        if let Err(error) = guarded(&self.metrics, || call(&mut *self.game, &mut self.room)) {
            tracing::error!(room = self.room.name(), hook, %error, "a hook failed");
        }
    }
}
