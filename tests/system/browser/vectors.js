/** The page's side of vectors.py: for each kind of vector, what its own modules make of an input. */

async function run([kind, json]) {
  const load = (path) => import(new URL(path, document.scripts[0].src).href);
  const { fromHex, toHex } = await load("protocol/bytes.js");
  const { decodeReply } = await load("protocol/codec.js");
  const { Refusal } = await load("protocol/errors.js");
  const { codeOf, spellInvite } = await load("protocol/invites.js");
  const { pack } = await load("protocol/msgpack.js");
  const { sha256 } = await load("protocol/sha256.js");
  const { numberedDeck } = await load("protocol/shuffle.js");
  const { MoveQueue } = await load("client/move-queue.js");
  const { State } = await load("client/state.js");

  const kinds = {
    replies: decodeReply,
    requests: pack,
    spelt_invites: ([address, code]) => spellInvite(address, code),
    pasted_invites(text) {
      try {
        return codeOf(text);
      } catch (error) {
        return error instanceof Refusal ? null : String(error);
      }
    },
    hashes: sha256,
    numbered_decks: (number) => numberedDeck(BigInt(number)),
    typing_ahead({ autoPlay, steps }) {
      const sent = [];
      const client = { state: { link: "ok" }, play: (intent, _, settle) => sent.push({ intent, settle }) };
      const queue = new MoveQueue(client, { autoPlay }, () => {});
      return steps.map(([act, argument], index) => {
        if (act === "board") {
          client.state.board = decodeReply(argument);
          sent.shift()?.settle(client.state.board);
          queue.sendQueued();
        } else if (act === "refused") {
          for (const { settle } of sent.splice(0)) settle(new Refusal("stale", "refused"));
        } else queue[act](argument);
        const { board, whole } = queue.shown();
        return index
          ? [sent.map((it) => it.intent), [board.columns, board.waste, board.foundations], whole]
          : null;
      });
    },
    deal_checks(frames) {
      const state = new State();
      return frames.map(
        (frame) => state.take(decodeReply(frame), 0) && state.result && state.dealCheck.verdict(state.result),
      );
    },
  };
  const inputs = JSON.parse(json, (_, value) =>
    typeof value?.hex === "string" ? fromHex(value.hex) : value,
  );
  const outputs = inputs.map((input) => kinds[kind](input));
  return JSON.stringify(outputs, (_, value) => (value instanceof Uint8Array ? { hex: toHex(value) } : value));
}

window.runVectors = run;
