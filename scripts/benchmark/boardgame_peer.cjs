// boardgame.io under the same load: `server PORT [FOLDER]`, or `load PORT SECONDS TABLES`.
// The game has Durak's state and no rules, and each table has one socket: both favour the peer.
const [role, port, ...rest] = process.argv.slice(2);
const MOVES_PER_MATCH = 100; // its file store rewrites a match's log on each move, so short is kind

function serve(folder) {
  const { Server, FlatFile } = require("boardgame.io/server");
  const deck = [..."CDHS"].flatMap((suit) => [..."6789TJQKA"].map((rank) => rank + suit));
  const game = {
    name: "cards",
    disableUndo: true,
    setup: () => ({
      hands: [deck.slice(0, 6), deck.slice(6, 12)],
      pile: deck.slice(12),
      table: [],
      scores: [0, 0],
    }),
    moves: {
      play: ({ G }) => {
        G.pile.unshift(G.hands[0].shift());
        G.hands[0].push(G.pile.pop());
      },
    },
  };
  const db = folder ? new FlatFile({ dir: folder }) : undefined;
  const server = Server({ games: [game], db, origins: [] });
  const listen = server.app.listen.bind(server.app);
  server.app.listen = (number, done) => listen(number, "127.0.0.1", done);
  server.run(Number(port));
}

async function load(seconds, tables) {
  const { io } = require("socket.io-client");
  const began = performance.now();
  const running = () => performance.now() - began < seconds * 1000;
  let made = 0;

  async function play(table) {
    const socket = io(`http://127.0.0.1:${port}/cards`, { transports: ["websocket"], forceNew: true });
    const ask = (name, ...sent) =>
      new Promise((resolve) => socket.once(name, (_, state) => resolve(state)).emit(name, ...sent));
    const action = { type: "MAKE_MOVE", payload: { type: "play", args: [], playerID: "0" } };
    for (let match = 0; running(); match++) {
      const id = `${process.pid}-${table}-${match}`;
      await ask("sync", id, "0", undefined, 2);
      for (let version = 0; version < MOVES_PER_MATCH && running(); version++, made++) {
        const state = await ask("update", action, version, id, "0");
        if (state._stateID !== version + 1) throw new Error("the move was not made");
      }
    }
    socket.close();
  }

  await Promise.all(Array.from({ length: tables }, (_, table) => play(table)));
  console.log(made / ((performance.now() - began) / 1000));
}

if (role === "server") serve(...rest);
else load(...rest.map(Number));
