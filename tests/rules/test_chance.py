import hashlib

from durak import Game
from durak.model.chance import SeedChain, random_bytes, shuffle
from scripts import shuffle_bias


def test_each_seed_is_the_hash_of_the_next_and_the_commitment_of_the_first():
    chain = SeedChain(b"s" * 32)
    assert hashlib.sha256(chain.seed(1)).hexdigest() == chain.commitment
    assert all(hashlib.sha256(chain.seed(n + 1)).digest() == chain.seed(n) for n in range(1, 256))
    assert chain.seed(256) == hashlib.sha256(b"s" * 32).digest()


def test_entropy_cannot_be_moved_from_one_seat_to_another():
    def first_bytes(*entropy):
        source = random_bytes(bytes(32), "label", "id", entropy)
        return bytes(next(source) for _ in range(16))

    spellings = [("ab", "c"), ("a", "bc"), ("c", "ab"), ("abc", ""), ("", "abc")]
    assert len({first_bytes(*entropy) for entropy in spellings}) == len(spellings)


def test_a_byte_that_would_favour_low_positions_is_skipped():
    assert shuffle("abc", iter([255, 0, 1])) == ("c", "b", "a")


def test_the_shuffle_shows_no_bias_and_a_modulo_shuffle_does(capsys):
    assert shuffle_bias.main(15_000) == 0
    fair, biased = capsys.readouterr().out.splitlines()
    assert fair.endswith("no bias found") and biased.endswith("BIASED")


def test_players_who_tie_in_the_cut_cut_again():
    cuts = [Game(seed=seed).events()[3]["data"] for seed in range(60)]
    assert any(len(cut["cuts"]) > 1 for cut in cuts)
    assert {cut["seat"] for cut in cuts} == {0, 1}
