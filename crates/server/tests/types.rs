//! The web client's types are generated from the Rust ones. `UPDATE_DOCS=1` rewrites them.

use holdthreat_engine::Word;
use holdthreat_replay::calls::typescript::{command_types, recorded_change_types};
use holdthreat_replay::declarations;
use holdthreat_replay::scene::*;
use holdthreat_replay::typescript::event_types;
use holdthreat_server::protocol::*;

/// The types that join derived ones to those from the table of operations.
const HAND_WRITTEN: &str = "\
export type Place = [number, number];
export type Input = InputContext & (Action | Decree | Edict | RunInput);
export type Request = Action | RoomRequest;
export type ClientMessage = { seq: number } & Request;
";

fn types() -> String {
    let scene = declarations![
        Header,
        Frame,
        Stage,
        Obstacle,
        Outline,
        Look,
        Ability,
        Shape,
        PlacedShape,
        Zone,
        Unit,
        UnitPatch,
        Cast,
        Aura,
        AuraMarker,
        Callout,
        Mind,
        MindPatch,
        Section,
        Line,
        Mark,
        Triage,
        Steering,
        Input,
        RunInput,
        RoomRequest,
        Join,
        ServerMessage,
        Welcome,
        Answer,
        Update,
        Own,
        Listing,
        SeatListing,
        Offer,
        Directory,
        CharacterListing,
        Message,
        ZoneInfo,
        LoadoutAbility,
        Sheet,
        Party,
    ];
    let text = [
        "// Generated from the Rust types by crates/server/tests/types.rs.\n",
        HAND_WRITTEN,
        &scene,
        &command_types(),
        &recorded_change_types(),
        &event_types(),
    ]
    .join("\n");
    text.lines().map(|line| line.trim_end().to_string() + "\n").collect()
}

/// The meaning of each word that an event can hold.
fn words() -> String {
    use holdthreat_engine::{Calm, Cause, Ending, Reason, Refusal, Stance, Stop};
    fn of<W: Word>() -> serde_json::Value {
        W::ALL.iter().map(|word| (word.name(), word.meaning())).collect()
    }
    let reasons: serde_json::Value =
        Reason::ALL.iter().map(|reason| (reason.name(), reason.meaning())).collect();
    let words = serde_json::json!({
        "refusal": of::<Refusal>(), "reason": reasons, "stop": of::<Stop>(), "ending": of::<Ending>(),
        "cause": of::<Cause>(), "calm": of::<Calm>(), "stance": of::<Stance>(), "closing": of::<Closing>(),
    });
    format!(
        "// Generated from the engine's words by crates/server/tests/types.rs.\n\n\
         /** @type {{Record<string, Record<string, string>>}} */\nexport const WORDS = {words:#};\n"
    )
}

/// The page on the protocol, with its tables of refusals and close codes.
fn protocol() -> String {
    const MARK: &str = "types.rs. -->\n";
    let page =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/protocol.md"))
            .unwrap();
    let refusals: String = Objection::ALL
        .iter()
        .map(|it| format!("| `{}` | {} |\n", it.name(), it.meaning()))
        .collect();
    let closings: String = Closing::ALL
        .iter()
        .map(|it| format!("| {} | `{}` | {} |\n", *it as u16, it.name(), it.meaning()))
        .collect();
    format!(
        "{}{MARK}\n| Refusal | Meaning |\n|---|---|\n{refusals}\n## Close codes\n\n| Code | Reason | Meaning |\n|---|---|---|\n{closings}",
        page.split(MARK).next().unwrap()
    )
}

#[test]
fn the_generated_files_are_up_to_date() {
    for (file, text) in [
        ("web/client/types.d.ts", types()),
        ("web/client/words.js", words()),
        ("../../docs/protocol.md", protocol()),
    ] {
        let path = format!("{}/{file}", env!("CARGO_MANIFEST_DIR"));
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        assert!(
            std::fs::read_to_string(&path).unwrap() == text,
            "{file} is stale: set UPDATE_DOCS=1"
        );
    }
}
