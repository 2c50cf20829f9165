//! What a client of the server may not exceed, and the bound on each of its queues.

use std::time::Duration;

/// Bytes in a message from a client.
pub const MESSAGE_BYTES: usize = 8192;
/// Messages a second from a client, pings included.
pub const MESSAGES_PER_SECOND: u32 = 50;
/// Messages at once, after a lull.
pub const MESSAGE_BURST: u32 = 100;
/// How many messages a list of gambits counts as.
pub const GAMBITS_COST: u32 = 20;
/// Lines in a client's list of gambits.
pub const GAMBIT_LINES: usize = 24;
/// Uses of `foes` and `allies` in one, as each looks at every unit nearby.
pub const GAMBIT_COUNTS: usize = 8;
/// Commands of one client that one step carries out. The rest wait for the next.
pub const COMMANDS_PER_STEP: usize = 8;
/// Commands of one client that can wait.
pub const INBOX: usize = 200;
/// Answers, and events, that wait for one client's next frame.
pub const PENDING: usize = 2048;
/// Bytes that the system may hold for one client. With those full it is skipped, and later sent
/// everything afresh. More would only let it lag further.
pub const SEND_BUFFER: usize = 32 << 10;
/// Bytes in a frame. One is all that we hold for a client on top of that, with its pongs.
pub const FRAME_BYTES: usize = 4 << 20;
/// Bytes in the headers of a request.
pub const HEADER_BYTES: usize = 32 << 10;
/// Characters in the name of a room or a guest.
pub const NAME: usize = 32;
/// New connections a second from one address that is not loopback, after a first burst of as many
/// as it may have.
pub const CONNECTS_PER_SECOND: u32 = 2;
/// HTTP connections that have not become WebSockets. Others wait to be accepted.
pub const HTTP_CONNECTIONS: usize = 1024;
/// Joins that can wait for one room's next step.
pub const PENDING_JOINS: usize = 64;
/// Rooms in the answer to `/rooms`.
pub const LISTED_ROOMS: usize = 100;
/// Effects and decisions of one room in a second of play: hundreds of times a raid's.
pub const WORK_PER_SECOND: u64 = 200_000;
/// How far a player sees, in metres.
pub const SIGHT: f32 = 60.0;
/// The time to send a request's headers, and then to join.
pub const JOIN_TIME: Duration = Duration::from_secs(5);
/// The longest that a connection may last without becoming a WebSocket.
pub const HTTP_TIME: Duration = Duration::from_secs(30);
/// The time between two pings. A client that leaves two unanswered is dropped.
pub const PING: Duration = Duration::from_secs(5);
/// The least time between two starts of a fight in one room.
pub const RESTART: Duration = Duration::from_secs(2);
/// The most that a room catches up after a stall. Beyond it, the fight is paused for the rest.
pub const CATCH_UP: Duration = Duration::from_secs(1);
