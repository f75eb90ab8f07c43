//! Two processes that find each other on this machine and play.

use std::io::{BufRead, BufReader};
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, bail, ensure};
use becs_core::input::InputFrame;
use ggrs::{
    DesyncDetection, Frame, GgrsError, GgrsEvent, Message, NonBlockingSocket, PlayerType, SessionBuilder,
};
use serde::{Deserialize, Serialize};

use super::game;
use super::rollback::{Becs, Rollback};

pub const TICKS: Frame = 120;
const PATIENCE: Duration = Duration::from_secs(60);
/// Tells the second process where the first is.
const HOST_VARIABLE: &str = "BECS_NETPLAY_HOST";

#[derive(Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub checksum: u64,
    pub rollbacks: u32,
}

/// ggrs's own socket listens on every interface.
struct Loopback(UdpSocket);

impl Loopback {
    fn bind() -> Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.set_nonblocking(true)?;
        Ok(Self(socket))
    }
}

impl NonBlockingSocket<SocketAddr> for Loopback {
    fn send_to(&mut self, message: &Message, to: &SocketAddr) {
        // ggrs sends again whatever is lost.
        _ = serde_json::to_vec(message).map(|bytes| self.0.send_to(&bytes, to));
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        let (mut messages, mut bytes) = (Vec::new(), [0; 1 << 16]);
        while let Ok((len, from)) = self.0.recv_from(&mut bytes) {
            messages.extend(serde_json::from_slice(&bytes[..len]).map(|message| (from, message)));
        }
        messages
    }
}

/// Plays as player 0 against `guest`, a command that calls [`join`]. Returns each side's outcome.
pub fn host(guest: &mut Command) -> Result<[Outcome; 2]> {
    let socket = Loopback::bind()?;
    let mut guest =
        guest.env(HOST_VARIABLE, socket.0.local_addr()?.to_string()).stdout(Stdio::piped()).spawn()?;
    let mut lines = BufReader::new(guest.stdout.take().context("the guest has no output")?).lines();
    let mut hear = |key: &str| {
        let said =
            lines.by_ref().map_while(Result::ok).find_map(|line| Some(line.split_once(key)?.1.to_owned()));
        said.with_context(|| format!("the guest never said `{key}`"))
    };
    let outcomes = hear("address: ").and_then(|address| {
        Ok([play(0, socket, address.parse()?)?, serde_json::from_str(&hear("outcome: ")?)?])
    });
    if outcomes.is_err() {
        guest.kill()?;
    }
    guest.wait()?;
    outcomes
}

/// Plays as player 1, if [`host`] started this process. Returns whether it did.
pub fn join() -> Result<bool> {
    let Ok(host) = env::var(HOST_VARIABLE) else { return Ok(false) };
    let socket = Loopback::bind()?;
    println!("address: {}", socket.0.local_addr()?);
    println!("outcome: {}", serde_json::to_string(&play(1, socket, host.parse()?)?)?);
    Ok(true)
}

fn play(player: usize, socket: Loopback, other: SocketAddr) -> Result<Outcome> {
    let mut session = SessionBuilder::<Becs>::new()
        .with_disconnect_timeout(PATIENCE)
        .with_desync_detection_mode(DesyncDetection::On { interval: 10 })
        .add_player(PlayerType::Local, player)?
        .add_player(PlayerType::Remote(other), 1 - player)?
        .start_p2p_session(socket)?;
    let (mut game, start) = (Rollback::new(game::start()?), Instant::now());
    let step = Duration::from_secs(1) / game.simulation.tick_rate();
    // Reading the devices uses up their taps, so it is done once for each frame, however long that has to wait.
    let (mut polls, mut input) = (0, InputFrame::default());
    loop {
        ensure!(start.elapsed() < PATIENCE, "the other player does not answer");
        thread::sleep(step);
        session.poll_remote_clients();
        for event in session.events() {
            match event {
                GgrsEvent::DesyncDetected { frame, .. } => bail!("the two games differ in frame {frame}"),
                GgrsEvent::Disconnected { .. } => bail!("the other player has left"),
                // This side is ahead, and would do all the rolling back.
                GgrsEvent::WaitRecommendation { skip_frames } => thread::sleep(step * skip_frames),
                _ => {}
            }
        }
        if polls == session.current_frame() {
            (input, polls) = (game::bot(&game.simulation, player, polls as u64), polls + 1);
        }
        session.add_local_input(player, input)?;
        match session.advance_frame() {
            Ok(requests) => requests.into_iter().try_for_each(|request| game.handle(request))?,
            Err(GgrsError::NotSynchronized | GgrsError::PredictionThreshold) => continue,
            Err(error) => return Err(error.into()),
        }
        // No rollback can reach a frame once both players' input up to it is known.
        if session.confirmed_frame() >= TICKS {
            return Ok(Outcome { checksum: game.checksum_at(TICKS), rollbacks: game.rollbacks });
        }
    }
}
