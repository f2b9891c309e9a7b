from companion.table.arms import Limb, Motion
from companion.table.visits import Visits


def test_a_guess_at_where_an_arm_enters_does_not_move_one_that_was_seen():
    visits = Visits()
    for frame, limb in enumerate([Limb(120, 150 + 78j), Limb(86, 158 + 73j, guessed=True)]):
        visits.see(frame / 30, Motion([limb], []), card_px=29)
    assert [visit.entry for visit in visits.recent] == [120]
