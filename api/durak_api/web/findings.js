// What a valid record has proved, and what it could not.

import { outlivesLeavers } from "./audit/actions.js";
import { selfRunningFindings } from "./checking/self-running.js";
import { t } from "./i18n/translate.js";
import { counted, isPseudonym, nameText } from "./words.js";

export function findings(
  { events, receipt },
  { setup, seating, deadlines, moves, ended, unfinished },
  keys,
  receipts,
  pins,
) {
  const { players, entropy, lastPerson } = seating;
  const isReseated = seating.wasSeatRetaken && seating.isFull && !setup.position && lastPerson;
  const arranged = Math.min(setup.deals.length, ended + unfinished);
  const fromSeed = setup.position ? 0 : Math.max(0, ended - arranged);
  const newest = Math.max(0, ...receipts.map((saved) => saved.version));
  const where = (...rows) =>
    rows.filter(([applies]) => applies).map(([, check, text]) => ({ check, text }));
  return {
    proved: where(
      [
        true,
        "chain",
        t("The log of {events} is whole: none was changed, dropped, repeated or moved.", { events: counted(events.length, "event") }),
      ],
      [true, "signature", t("The holder of key {key}… signed the whole log.", { key: receipt.key.slice(0, 16) })],
      [keys.length, "key", t("That key is one that was pinned.")],
      [
        ended && !setup.position,
        "seed",
        t("The seed of every ended round was fixed before anyone joined."),
      ],
      [
        fromSeed,
        "shuffle",
        t("The deal and every draw in {rounds} follow from the seed and the players' entropy.", { rounds: counted(fromSeed, "round") }),
      ],
      [
        newest,
        "receipt",
        t("The record extends {receipts}, up to version {newest}.", { receipts: counted(receipts.length, "receipt"), newest }),
      ],
      ...players.flatMap(({ seat, key }) => [
        [
          moves.signers.has(seat) && deadlines.awayMoves.has(seat),
          "signed_move",
          t("Seat {seat} signed each of its actions with key {key}, apart from the moves that the server made for it.", { seat, key }),
        ],
        [
          moves.signers.has(seat) && !deadlines.awayMoves.has(seat),
          "signed_move",
          moves.left.has(seat)
            ? t("Seat {seat} signed each of its actions with key {key}, until it left.", { seat, key })
            : t("Seat {seat} signed each of its actions with key {key}.", { seat, key }),
        ],
        [pins.has(seat), "player_key", t("Seat {seat} has the key that was pinned for it.", { seat })],
      ]),
    ),
    notProved: where(
      [
        true,
        "rules",
        t("That the moves, scores and times obey the rules. Only durak verify checks those."),
      ],
      [
        unfinished && !setup.position,
        "unfinished",
        t("The deal of round {round}, whose seed stays secret until it ends.", { round: ended + 1 }),
      ],
      [
        arranged,
        "arranged",
        t("That luck dealt {rounds}: the game's creator arranged the deck.", { rounds: counted(arranged, "round") }),
      ],
      [
        setup.position,
        "position",
        t("That a shuffle or any play gave the position: the game's creator chose it."),
      ],
      [
        fromSeed && !entropy.some(Boolean),
        "entropy",
        t("That the operator did not choose the deals: nobody added entropy."),
      ],
      [!keys.length, "key", t("Who signed it: no key was pinned.")],
      [!newest, "receipt", t("That this is the history that the players saw: no receipt was given.")],
      [
        newest && newest < events.length,
        "receipt",
        t("What happened after version {newest} of {last}, where the receipts stop: the rest is the signer's word.", { newest, last: events.length }),
      ],
      ...players.flatMap(({ seat, key }) => [
        [
          setup.signatures && !key,
          "unsigned",
          t("Who made the actions of seat {seat}: it gave no key, so they are the operator's word.", { seat }),
        ],
        [
          key && !moves.signers.has(seat),
          "unused_key",
          t("That the holder of key {key} ever sat in seat {seat}: it has signed nothing.", { key, seat }),
        ],
        [
          key && !pins.has(seat),
          "player_key",
          t("Whose key seat {seat} has: none was pinned, so the operator could have swapped in its own.", { seat }),
        ],
      ]),
      [
        setup.signatures && outlivesLeavers(setup.rules) && moves.left.size,
        "leaver",
        t("Who chose the moves made for a player who left: the server plays those unsigned."),
      ],
      [
        isReseated,
        "last_joiner",
        isReseated &&
          t("That no accomplice of the operator tried entropy until they liked the deal: a seat was freed and taken again, and the last person to join was {name}, in seat {seat}.", { name: isPseudonym(lastPerson.name) ? t("a guest") : nameText(players, lastPerson.seat), seat: lastPerson.seat }),
      ],
    ).concat(selfRunningFindings(seating, deadlines)),
  };
}
