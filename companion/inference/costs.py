"""Every cost that the decoder weighs. A cost is minus the natural log of a chance: 2.3 is one in ten.

The tracker's own probabilities for a seat and a card are added to these. A foul costs less than any slip of
the camera's that leaves no sign, so a clear sight of one is never explained away. It costs only a little
less, so it is announced only once the table's play has told against those slips. The camera's costs are set
beside the rates that `benchmarks.rounds` prints; the table's are judged.
"""

# What a table does
FOUL = 4.0
RACED = 1.0  # a card comes an instant too late
IGNORED = 2.5  # play goes on as if the foul were none
LEFT_LYING = 3.0  # play goes on without a refused card, which was not seen to go back
UNPROVEN = 3.0  # a move is legal only if a card that was never read is the right one
ACCIDENT = 10.0  # a move that is not due, and breaks no rule
RETRACTED = 5.5  # a legal card is picked up again
ODDITY = 3.0  # any doubt of the rules' that no misread card would explain
HOUSE_RULE = 4.5  # that nobody mentioned
EARLY_LEAD = 2.0  # before the last trick has gone
TAKEN_HAND = 4.5  # which happens in the air
HURRIED = 6.0  # the most for a missed move that had no time in which to be made
HANDED_OVER = 2.5  # one arm gathers a trick, and another that was there takes it
AFTER_THE_END = 2.5  # a card is shown or thrown in
HASTY_DEAL = 4.0  # a new round, with no rest in which to deal it
ABANDONED = 7.0  # a round is left unfinished
STOPPED = 5.0  # an unfinished round stands still
ANOTHERS_PLACE = 3.0  # a pair is laid in front of someone else
DAWDLING = 0.25  # for each second, and each card of anyone else, between two cards of a pair

# What the camera misses
MISSED_FACE = 5.5
MISSED_AGAIN = 2.0  # another, straight after
MISSED_ALWAYS = 3.0  # more, if that seat's last card was missed too
LOST = 11.5  # too much to make out
UNHEARD = 2.0  # a call, for which nobody pressed
MISSED_MATE = 3.5  # of two cards laid together
MISSED_PAIRS = 5.5  # so that the last card is shown too soon
FOUND_LATE = 6.0  # it comes to light only later, when the heap is disturbed
COMES_TO_LIGHT = 3.0  # just now, of a card that is known to have been missed
MISSED_LIFT = 4.5  # of a face, or of a slot's card
MISSED_DRAW = 3.0  # also of anything else that passes face down or out of view
MISSED_EXCHANGE = 2.5  # one back for another, under a hand
PLAYED_AGAIN = 1.5  # a card that is picked up and led seems only to move
MISSED_WASTE = 1.5  # a trick's going to a waste that is in view
LEFT_BEHIND = 1.0  # for each card of a trick that was not seen to go with the rest

# What it gets wrong
WRONG_ARM = 6.5
ANOTHERS_SLOT = 2.0  # the arm at a slot is not its owner's, or seems not to be
MISREAD = 7.0  # a sure reading is some other card
MISREAD_AS = 8.5  # it is one given card, of the same rank or the same suit
MISTIMED = 8.0  # two things came the other way round, by more than their slack
MISSTACKED = 3.0  # however close they came, the upper of two discards was taken for the lower

# What it makes up
PHANTOM_FACE = 11.0  # sure, and laid by an arm
DOUBTFUL_FACE = 5.5  # unsure, or with no arm, or gone again at once
SEEN_AGAIN = 2.0  # a card that was only pushed, uncovered or squared up
PHANTOM_LIFT = 7.0  # cards were carried off by an arm
PHANTOM_WASTE = 5.0  # and seemed to be put down where tricks are thrown away
PHANTOM_DRAW = 6.5  # an arm came for nothing else, and was seen to take a card from the deck
IDLE_REACH = 3.5  # it came for nothing else, but no card was seen to go
IDLE_SHIFT = 5.0  # an arm lingers on another player's card, which shifts
FIDGET = 3.0  # a back is moved for no reason, or seems to be
HINT = 1.0  # a sign that is often there by chance
