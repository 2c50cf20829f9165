//! The multiplayer commands: `serve`, `token` and `bots`.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use holdthreat_content::{Encounter, bundled};
use holdthreat_engine::{Content, World};
use holdthreat_server::{Bots, Load, Log, Server, Settings};

use crate::args;
use crate::args::EncounterArgs;
use crate::failure::Failure;
use crate::jwt::{key, no_key};
use crate::output;

/// The environment variable that gives the Agones sidecar's port, and the default port.
const AGONES_PORT: (&str, u16) = ("AGONES_SDK_HTTP_PORT", 9358);

pub(crate) fn serve(args: &args::Serve, out: &mut impl Write) -> Result<(), Failure> {
    let (encounters, settings) = (encounters(args)?, settings(args)?);
    let _log = Log::start();
    let server = Server::start(&encounters, settings).map_err(Failure::refused)?;
    // An address such as 0.0.0.0 says where to listen, and a browser cannot open it.
    let url = match server.address() {
        all if all.ip().is_unspecified() => format!("localhost:{}", all.port()),
        address => address.to_string(),
    };
    writeln!(out, "Play at http://{url}/").and_then(|()| out.flush()).ok();
    server.wait();
    Ok(())
}

fn encounters(args: &args::Serve) -> Result<Vec<(String, Content)>, Failure> {
    let mut encounters = Vec::new();
    for path in &args.encounters {
        encounters.push((
            name_of(path),
            EncounterArgs {
                encounter: path.into(),
                variants: args.variants.clone(),
                settings: args.settings.clone(),
            }
            .load()?,
        ));
    }
    for name in bundled::names().filter(|_| args.encounters.is_empty()) {
        let content = Encounter::bundled(name)?.content().clone();
        if World::new(&content, 0).units().any(|unit| unit.is_hero()) {
            encounters.push((name.into(), content));
        }
    }
    Ok(encounters)
}

/// The encounter's name for players: its file's stem, or its folder's name for an `encounter.toml`.
fn name_of(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let named = path.parent().filter(|_| path.ends_with("encounter.toml")).unwrap_or(&path);
    named.file_stem().unwrap_or_default().to_string_lossy().into()
}

fn settings(args: &args::Serve) -> Result<Settings, Failure> {
    let mut settings = Settings::default();
    settings.address = (args.host, args.port).into();
    settings.key = key(&args.jwt)?;
    settings.public_guests = args.guests;
    settings.origins.clone_from(&args.origins);
    settings.max_connections = args.max_connections.unwrap_or(settings.max_connections);
    settings.max_connections_per_address =
        args.max_per_address.unwrap_or(settings.max_connections_per_address);
    settings.max_rooms = args.max_rooms.unwrap_or(settings.max_rooms);
    settings.hold = args.hold_seconds.map_or(settings.hold, Duration::from_secs);
    settings.drain = args.drain_seconds.map_or(settings.drain, Duration::from_secs);
    settings.recordings.clone_from(&args.record);
    settings.seed = args.seed;
    settings.signals = true;
    if args.agones {
        let port = std::env::var(AGONES_PORT.0).map_or(Ok(AGONES_PORT.1), |port| port.parse());
        settings.agones =
            Some(port.map_err(|_| Failure::refused(format!("{} is no port", AGONES_PORT.0)))?);
    }
    Ok(settings)
}

pub(crate) fn token(args: &args::Token, out: &mut impl Write) -> Result<(), Failure> {
    let token = key(&args.jwt)?.ok_or_else(no_key)?.sign(
        &args.user,
        args.room.as_deref().unwrap_or_default(),
        Duration::from_secs(args.seconds),
    );
    Ok(writeln!(out, "{}", token.map_err(Failure::refused)?)?)
}

pub(crate) fn bots(args: &args::Bots, out: &mut impl Write) -> Result<(), Failure> {
    let mut bots = Bots::new(&args.url);
    (bots.clients, bots.per_room, bots.time) =
        (args.clients, args.per_room, Duration::from_secs(args.seconds));
    (bots.encounter, bots.token, bots.json) =
        (args.encounter.clone(), args.token.clone(), args.wire == "json");
    let load = bots.run().map_err(Failure::refused)?;
    if args.json {
        output::json(out, &load)?;
    } else {
        let Load {
            connected,
            dropped,
            casts,
            commands,
            refused,
            frames,
            bytes,
            ack_ms_p50,
            ack_ms_p99,
            ..
        } = load;
        writeln!(out, "{connected} of {} connected, and {dropped} dropped.", args.clients)?;
        writeln!(out, "{commands} commands, {refused} of them refused. {casts} casts finished.")?;
        writeln!(
            out,
            "An answer took {ack_ms_p50} ms at the median, and {ack_ms_p99} ms at the 99th percentile."
        )?;
        writeln!(out, "{frames} frames, of {} bytes on average.", bytes / frames.max(1))?;
    }
    load.error.map_or(Ok(()), |error| {
        output::warn(format_args!("{}", output::printable(&error)));
        Err(Failure::Check)
    })
}
