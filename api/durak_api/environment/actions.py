"""The action numbers. Trained agents depend on them, so they are data and never change."""

from durak import Action

CARDS = tuple(
    """
    2C 3C 4C 5C 6C 7C 8C 9C 10C JC QC KC AC
    2D 3D 4D 5D 6D 7D 8D 9D 10D JD QD KD AD
    2H 3H 4H 5H 6H 7H 8H 9H 10H JH QH KH AH
    2S 3S 4S 5S 6S 7S 8S 9S 10S JS QS KS AS
    """.split()
)
ACTIONS = (
    *(Action("attack", card) for card in CARDS),  # 0 to 51
    *(Action("defend", card) for card in CARDS),  # 52 to 103
    *(Action("transfer", card) for card in CARDS),  # 104 to 155
    *(Action("show", card) for card in CARDS),  # 156 to 207
    Action("take"),  # 208
    Action("end_attack"),  # 209
)
