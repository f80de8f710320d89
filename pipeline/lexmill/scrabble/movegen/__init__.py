"""The move search. Start at `search.find_moves`; `memory` has a record for each of the stages below.

It does not grow words from anchors, as most programs do. It asks where a word could score most, and then
which anagrams fit there. Take the rack AHS, with CAT across the centre of a standard board, and a list
of ten words: AH ASH AT CAT CATS CHAT HA HAS HAT SCAT.

         F G H I J
      6  " . . . "      " is a triple letter
      7  . ' . ' .      ' is a double letter
      8  . C A T .
      9  . ' . ' .

board     Rows and columns are both *lines*, so one routine serves across and down. CAT is a *run*. Empty
          squares are *gaps*, and the eight that touch the run are *anchors*: a move must cover one.
          A tile at J8, in a move down, makes the *cross word* CAT_, so its *cross-check* is just S.
rack      The rack has seven *subsets*. The best of three tiles, AHS, is worth 6 and spells a word.
upper_bounds
          Each gap gets the most that a tile can gain there: 8 more on J6, for the H, and the 6 of CATS
          on J8. A gap that no tile of the rack can fill is *dead*. A *slot* is consecutive gaps of a line,
          with any tiles among and beside them: a place for a whole word. Its *size* is its number of gaps.
          No move in the slot J6 to J8 can score more than 6 + 8 + 6, so its *bound* is 21, one above that.
          There are 38 slots, and most bounds are far lower.
anagrams  Slots are taken a few at a time, high bounds first. Each one's board tiles and a subset make a
          *signature*: letters in no order. AHS leads to ASH and HAS, which are the slot's *shortlist*.
fill      Each word is checked against the board and the rack. ASH would make CATH; HAS fits, for 20.
cutoffs   That is now the *cutoff*: the score to reach, to be among the moves wanted. Only four slots have
          a higher bound, so the search ends when those under way are done. With a table of leaves there is
          a second cutoff, for equity, and a slot is visited if it may reach either. A subset fixes its
          leave, and so its leave value; exchanges are subsets without a slot.

Hashes and filters may add a word to a shortlist by mistake, but never drop one, so the result is exact.
A word's *head* is its first ten letters as one number.

In kernels, `x + 0` widens a small integer, which keeps Numba from compiling a step once for each width.
`bits &= bits - 1` drops the lowest member of a set.
"""
