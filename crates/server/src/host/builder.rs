//! Defines `ServerBuilder`, which gathers what a server hosts and the game's own code, and starts it.

use std::sync::Arc;
use std::time::Duration;

use holdthreat_engine::Content;

use super::app_state::{AppState, LoginHook, RouteHandler};
use super::limiter::ConnectionLimiter;
use super::lobby::{GameFactory, Lobby};
use super::rooms::Rooms;
use super::server::Server;
use super::settings::{ServeError, Settings};
use super::{game_routes, journeys, listener, routes, runtime};
use crate::game::{Game, HttpRequest, HttpResponse, Login};
use crate::metrics::Metrics;
use crate::protocol::Denial;
use crate::room::{Catalog, HostedEncounter, RecordingWriter, Room, SharedSettings};
use crate::store::{StoreSettings, Writer};

/// A lease must last for several of the store's rounds, and fit the clock.
const LEASES: [Duration; 2] = [Duration::from_secs(3), Duration::from_secs(366 * 86_400)];

/// Sets up a [`Server`] with a game's own zones, hooks and routes.
///
/// ```no_run
/// use holdthreat_content::Encounter;
/// use holdthreat_server::{Denial, Game, Message, PlayerId, Room, Server, Settings};
///
/// struct Chat;
///
/// impl Game for Chat {
///     fn on_message(&mut self, room: &mut Room, from: PlayerId, message: &Message) -> Result<(), Denial> {
///         let line = format!("{}: {}", room.player(from)?.name(), message.parse::<String>()?);
///         room.broadcast("chat", &line)
///     }
/// }
///
/// let vale = Encounter::bundled("vale")?.content().clone();
/// Server::builder(Settings::default()).zone("vale", vale).game(|_| Chat).start()?.wait();
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct ServerBuilder {
    settings: Settings,
    /// Each with its name, and whether it is a zone.
    hosted: Vec<(String, Content, bool)>,
    make_game: GameFactory,
    on_login: Option<LoginHook>,
    routes: Vec<(String, RouteHandler)>,
}

impl Server {
    /// Starts a server that hosts `encounters`, each under a name. A new room plays the first,
    /// unless its first player asks for another.
    pub fn start(encounters: &[(String, Content)], settings: Settings) -> Result<Self, ServeError> {
        encounters
            .iter()
            .fold(Self::builder(settings), |builder, (name, content)| {
                builder.encounter(name, content.clone())
            })
            .start()
    }

    /// Begins to set up a server that has zones, or code of the game's own.
    pub fn builder(settings: Settings) -> ServerBuilder {
        ServerBuilder {
            settings,
            hosted: Vec::new(),
            make_game: Box::new(|_| Box::new(())),
            on_login: None,
            routes: Vec::new(),
        }
    }
}

impl ServerBuilder {
    /// Adds an encounter that rooms can play. A new room plays the first, unless its first player asks for another.
    pub fn encounter(mut self, name: &str, content: Content) -> Self {
        self.hosted.push((name.into(), content, false));
        self
    }

    /// Adds an endless zone, which is a room of this name that is always open. Its characters are kept in
    /// [`Settings::store`].
    #[doc(alias = "world")]
    pub fn zone(mut self, name: &str, content: Content) -> Self {
        self.hosted.push((name.into(), content, true));
        self
    }

    /// Sets the function that makes the game's hooks for each room or zone that opens.
    pub fn game<G: Game>(self, make: impl Fn(&Room) -> G + Send + Sync + 'static) -> Self {
        Self { make_game: Box::new(move |room| Box::new(make(room))), ..self }
    }

    /// Sets the function that checks each client before it joins. An error refuses the client, who is shown it.
    ///
    /// It runs on a thread of its own, and may ask the game's database or backend for up to 10 s. It is not called
    /// when a player resumes a place that was kept, or travels within this server.
    pub fn on_login(
        self,
        check: impl Fn(&mut Login) -> Result<(), Denial> + Send + Sync + 'static,
    ) -> Self {
        Self { on_login: Some(Arc::new(check)), ..self }
    }

    /// Adds an HTTP route, for every method. A path that ends in `/` also answers all paths under it, and `/` takes the
    /// place of the play page. The handler runs on a thread of its own, and may block.
    pub fn route(
        mut self,
        path: &str,
        handler: impl Fn(&HttpRequest, &Rooms) -> HttpResponse + Send + Sync + 'static,
    ) -> Self {
        self.routes.push((path.into(), Arc::new(handler)));
        self
    }

    /// Opens the store and the zones, and starts to listen.
    pub fn start(self) -> Result<Server, ServeError> {
        self.check_routes()?;
        let Self { settings, hosted, make_game, on_login, routes } = self;
        let (origins, catalog, metrics) =
            (settings.checked_origins()?, catalog(hosted)?, Arc::new(Metrics::new()));
        let recording_writer = settings.recordings.as_ref().map(|folder| {
            RecordingWriter::start(folder.clone())
                .map_err(|error| ServeError::Recordings(folder.clone(), error))
        });
        let (recording_writer, recordings) = recording_writer.transpose()?.unzip();
        // The usual limit of 1,024 file descriptors is below the default limit on connections.
        rlimit::increase_nofile_limit(u64::MAX).ok();

        let main_address = settings.address;
        let refused = |error| ServeError::Listen(main_address, error);
        let runtime = runtime::start(metrics.connections.clone()).map_err(refused)?;
        let context = runtime.enter();
        let bind =
            |address| listener::bind(address).map_err(|error| ServeError::Listen(address, error));
        let (main_listener, metrics_listener) =
            (bind(settings.address)?, settings.metrics_address.map(bind).transpose()?);
        let address = main_listener.local_addr().map_err(refused)?;
        let (store_writer, store) = (!catalog.zones.is_empty())
            .then(|| {
                let (location, url) = (settings.store.clone(), settings.checked_url(address)?);
                let (zones, lease) = (
                    catalog.zones.iter().map(|zone| zone.name.clone()).collect(),
                    settings.lease.clamp(LEASES[0], LEASES[1]),
                );
                Writer::start(StoreSettings { location, url, zones, lease }, metrics.clone())
                    .map_err(ServeError::Store)
            })
            .transpose()?
            .unzip();

        let (hold, seed, crowd) = (settings.hold, settings.seed, settings.max_players_in_view);
        let shared = SharedSettings {
            catalog,
            metrics: metrics.clone(),
            recording_writer,
            store,
            hold,
            seed,
            crowd,
        };
        let (lobby, journeys) = Lobby::start(shared, make_game, settings.max_rooms);
        let limiter = ConnectionLimiter::new(
            settings.max_connections,
            settings.max_connections_per_address,
            metrics.connections.clone(),
        );
        let state = Arc::new(AppState {
            settings,
            lobby,
            limiter: limiter.into(),
            metrics,
            origins,
            on_login,
            routes,
        });
        runtime.spawn(journeys::carry_all(state.lobby.clone(), journeys));
        runtime.spawn(listener::accept(main_listener, routes::router(state.clone())));
        metrics_listener
            .map(|it| runtime.spawn(listener::accept(it, routes::metrics_router(state.clone()))));
        drop(context);
        Server::run(runtime, address, state, recordings, store_writer).map_err(refused)
    }

    fn check_routes(&self) -> Result<(), ServeError> {
        for (index, (path, _)) in self.routes.iter().enumerate() {
            let is_taken = routes::OWN_PATHS.iter().any(|own| game_routes::covers(own, path));
            if !path.starts_with('/')
                || is_taken
                || self.routes[..index].iter().any(|other| other.0 == *path)
            {
                return Err(ServeError::Route(path.clone()));
            }
        }
        Ok(())
    }
}

fn catalog(hosted: Vec<(String, Content, bool)>) -> Result<Catalog, ServeError> {
    let mut catalog = Catalog::default();
    if hosted.is_empty() {
        return Err(ServeError::Nothing);
    }
    for (name, content, is_zone) in hosted {
        let hosted = HostedEncounter::new(&name, content, is_zone);
        if hosted.seats.is_empty() {
            return Err(ServeError::NoSeats(name));
        } else if catalog.zone(&name).or(catalog.encounter(&name)).is_some() {
            return Err(ServeError::Twice(name));
        }
        if is_zone { &mut catalog.zones } else { &mut catalog.encounters }.push(hosted.into());
    }
    for from in &catalog.zones {
        for exit in &from.content.definitions().zone.exits {
            let Some((to, place)) = catalog.zone(&exit.to).zip(exit.arrive.clone()) else {
                continue;
            };
            if to.content.definitions().names.places.find(&place).is_none() {
                return Err(ServeError::Arrival {
                    from: from.name.to_string(),
                    to: to.name.to_string(),
                    place,
                });
            }
        }
    }
    Ok(catalog)
}
