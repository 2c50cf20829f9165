//! The server's limits: sizes, rates, queue lengths and timeouts.

use std::time::Duration;

/// The most bytes in a message from a client.
pub const MESSAGE_BYTES: usize = 8192;
/// The most messages a second from a client, pings included.
pub const MESSAGES_PER_SECOND: u32 = 50;
/// The most messages that a client may send in one burst, after a pause.
pub const MESSAGE_BURST: u32 = 100;
/// How many messages a list of gambits counts as, towards the rate limit.
pub const GAMBITS_COST: u32 = 20;
/// The most lines in a client's list of gambits.
pub const GAMBIT_LINES: usize = 24;
/// The most uses of `foes` and `allies` in a client's list of gambits. Each scans every unit
/// nearby.
pub const GAMBIT_COUNTS: usize = 8;
/// The most commands of one client that a step carries out. The rest wait for the next step.
pub const COMMANDS_PER_STEP: usize = 8;
/// The most commands of one client that can be queued.
pub const INBOX: usize = 200;
/// The most answers, and the most events, that can be queued for one client's next frame.
pub const PENDING: usize = 2048;
/// The size of a client's socket send buffer, in bytes. While it is full the client is skipped, and
/// later gets a full snapshot. A larger buffer would only let the client lag further.
pub const SEND_BUFFER: usize = 32 << 10;
/// The most bytes in a frame. Beyond the send buffer, the server holds only one frame for a client,
/// and its pongs.
pub const FRAME_BYTES: usize = 4 << 20;
/// The most bytes in a welcome, which holds the map and every ability.
pub const WELCOME_BYTES: usize = 64 << 20;
/// The slowest that a client may read a large message, in bytes a second. It cannot answer pings meanwhile.
pub const SLOWEST_DOWNLOAD: usize = 64 << 10;
/// The most bytes in the headers of an HTTP request.
pub const HEADER_BYTES: usize = 32 << 10;
/// The most characters in the name of a guest or of a character.
pub const NAME: usize = 32;
/// The most characters in the name of a room.
pub const ROOM_NAME: usize = 128;
/// The most new connections a second from one address, except loopback. An address may first open
/// its whole allowance of connections in one burst.
pub const CONNECTS_PER_SECOND: u32 = 2;
/// The most HTTP connections that have not upgraded to WebSockets. Others wait to be accepted.
pub const HTTP_CONNECTIONS: usize = 1024;
/// The most rooms that `/rooms` lists.
pub const LISTED_ROOMS: usize = 100;
/// The most effects and decisions of one room in a second of play: hundreds of times a raid's.
pub const WORK_PER_SECOND: u64 = 200_000;
/// How far a player sees, in metres.
pub const SIGHT: f32 = 60.0;
/// The time allowed to send a request's headers, and then again to join.
pub const JOIN_TIME: Duration = Duration::from_secs(5);
/// The longest that a connection may last without becoming a WebSocket.
pub const HTTP_TIME: Duration = Duration::from_secs(30);
/// The time between two pings. A client that leaves two unanswered is dropped.
pub const PING: Duration = Duration::from_secs(5);
/// The least time between two starts of a fight in one room.
pub const RESTART: Duration = Duration::from_secs(2);
/// The most time that a room catches up after a stall. The rest of a longer stall is a pause in the
/// fight.
pub const CATCH_UP: Duration = Duration::from_secs(1);
/// A room that has not stepped for this long is stuck, and the server is then unhealthy.
pub const STUCK: Duration = Duration::from_secs(5);
/// On a full server, a room whose players have all dropped gives way to a new one, unless they had been there
/// this long and their fight is under way.
pub const ESTABLISHED: Duration = Duration::from_secs(10);
/// What each player adds to `WORK_PER_SECOND`.
pub const WORK_PER_PLAYER: u64 = 2_000;
/// Outside combat, how long a room waits for a dropped player before the AI takes over.
pub const DROP_GRACE: Duration = Duration::from_secs(5);
/// The most spectators in one room.
pub const SPECTATORS: usize = 256;
/// The most bytes of JSON in one of the game's messages to a client.
pub const GAME_MESSAGE_BYTES: usize = 256 << 10;
/// The most bytes of JSON that the game can keep with a player under one key.
pub const PLAYER_DATA_BYTES: usize = 1 << 20;
/// The most bytes in the body of a request to one of the game's routes.
pub const BODY_BYTES: usize = 1 << 20;
/// The most invitations that can wait for one player.
pub const INVITATIONS: usize = 8;
/// How long an invitation to a party lasts.
pub const INVITATION_TIME: Duration = Duration::from_secs(60);
/// The least time between a character's arrival and its next journey.
pub const TRAVEL_PAUSE: Duration = Duration::from_secs(1);
/// The time between two saves of a character. A change of its level, gear or data is saved at once.
pub const SAVE_INTERVAL: Duration = Duration::from_secs(3);
/// How long after a character's last save its `resume` token stands in for a login token that has expired.
pub const RESUME_TIME: Duration = Duration::from_secs(300);
/// How long a login waits for the game's hook, and then for the store.
pub const LOGIN_TIME: Duration = Duration::from_secs(10);
/// The length of the countdown to a fight, if a player asks for one.
pub const COUNTDOWN: Duration = Duration::from_secs(3);
