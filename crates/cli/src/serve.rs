//! The multiplayer commands: `serve`, `token` and `bots`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use holdthreat_content::{Encounter, bundled};
use holdthreat_engine::{Content, World};
use holdthreat_server::{Bots, Load, Log, Server, Settings};

use crate::args;
use crate::args::EncounterArgs;
use crate::failure::Failure;
use crate::jwt::{key, no_key};
use crate::output;
use crate::webhook::Webhook;

/// The environment variable that gives the Agones sidecar's port, and the default port.
const AGONES_PORT: (&str, u16) = ("AGONES_SDK_HTTP_PORT", 9358);

pub(crate) fn serve(args: &args::Serve, out: &mut impl Write) -> Result<(), Failure> {
    let (zones, settings) = (load_all(&args.worlds, args)?, settings(args)?);
    let rooms = match (args.encounters.is_empty(), zones.is_empty()) {
        (false, _) => load_all(&args.encounters, args)?,
        (true, true) => bundled_with_heroes()?,
        (true, false) => rooms_behind_exits(&zones, args, &settings)?,
    };
    let _log = Log::start();
    let webhook = args
        .webhook
        .as_deref()
        .map(|url| Webhook::start(url, args.webhook_secret.clone()))
        .transpose()?;
    let mut builder = Server::builder(settings);
    builder =
        zones.into_iter().fold(builder, |builder, (name, content)| builder.zone(&name, content));
    builder = rooms
        .into_iter()
        .fold(builder, |builder, (name, content)| builder.encounter(&name, content));
    if let Some(hooks) = webhook.as_ref().and_then(Webhook::hooks) {
        builder = builder.game(move |_| hooks.clone());
    }
    let server = builder.start().map_err(Failure::refused)?;
    // An address such as 0.0.0.0 says where to listen, and a browser cannot open it.
    let url = match server.address() {
        all if all.ip().is_unspecified() => format!("localhost:{}", all.port()),
        address => address.to_string(),
    };
    writeln!(out, "Play at http://{url}/").and_then(|()| out.flush()).ok();
    server.wait();
    Ok(())
}

/// An encounter's name for players, and its content.
type Named = (String, Content);

fn load_all(paths: &[PathBuf], args: &args::Serve) -> Result<Vec<Named>, Failure> {
    let load = |path: &PathBuf| {
        let (variants, settings) = (args.variants.clone(), args.settings.clone());
        Ok((name_of(path), EncounterArgs { encounter: path.into(), variants, settings }.load()?))
    };
    paths.iter().map(load).collect()
}

fn bundled_with_heroes() -> Result<Vec<Named>, Failure> {
    let mut encounters = Vec::new();
    for name in bundled::names() {
        let content = Encounter::bundled(name)?.content().clone();
        if World::new(&content, 0).units().any(|unit| unit.is_hero()) {
            encounters.push((name.into(), content));
        }
    }
    Ok(encounters)
}

/// The encounters that the zones' exits lead to: a file or a folder of that name beside the zone's, or else a bundled
/// one. With a shared store only the bundled ones are, as a file may be a zone of another server.
fn rooms_behind_exits(
    zones: &[Named],
    args: &args::Serve,
    settings: &Settings,
) -> Result<Vec<Named>, Failure> {
    let (mut rooms, is_shared) = (Vec::<Named>::new(), settings.store.contains("://"));
    for ((zone, content), path) in zones.iter().zip(&args.worlds) {
        let entry = path.parent().filter(|_| path.ends_with("encounter.toml")).unwrap_or(path);
        for to in content.definitions().zone.exits.iter().map(|exit| &exit.to) {
            let beside = [format!("{to}.toml"), to.clone()].map(|name| entry.with_file_name(name));
            let is_bundled = bundled::names().any(|name| name == to);
            let encounter = match beside.into_iter().find(|file| file.exists()) {
                _ if zones.iter().chain(&rooms).any(|hosted| hosted.0 == *to) => continue,
                Some(file) if !is_shared => file,
                None if is_bundled => to.into(),
                _ if is_shared => continue,
                _ => {
                    let hint = format!(
                        "put {to}.toml beside it, or name every zone and encounter to host"
                    );
                    return Err(Failure::refused(format!(
                        "an exit of `{zone}` leads to `{to}`, which is not found: {hint}"
                    )));
                }
            };
            rooms.push((
                to.clone(),
                EncounterArgs { encounter, variants: Vec::new(), settings: Vec::new() }.load()?,
            ));
        }
    }
    Ok(rooms)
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
    settings.agones_wait =
        args.agones_wait_seconds.map_or(settings.agones_wait, Duration::from_secs);
    settings.metrics_address = args.metrics_port.map(|port| (args.host, port).into());
    settings.spectators = args.spectators;
    settings.store = args.store.clone().unwrap_or(settings.store);
    settings.public_url.clone_from(&args.public_url);
    settings.lease = args.lease_seconds.map_or(settings.lease, Duration::from_secs);
    settings.max_characters = args.max_characters.unwrap_or(settings.max_characters);
    settings.max_players_in_view = args.max_players_in_view.unwrap_or(settings.max_players_in_view);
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
    (bots.room, bots.seats, bots.name) = (args.room.clone(), args.seats.clone(), args.name.clone());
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
        writeln!(
            out,
            "{frames} frames, of {} bytes on average: {} bytes a client and second.",
            bytes / frames.max(1),
            load.bytes_per_client_second
        )?;
    }
    load.error.map_or(Ok(()), |error| {
        output::warn(format_args!("{}", output::printable(&error)));
        Err(Failure::Check)
    })
}
