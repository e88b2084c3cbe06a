"""Every constant of the default caller, with its reason. What a laboratory may change is a setting instead."""

# The noise model
LEAST_BLOCK_PAIRS = 15
"""A scale is measured while the array holds this many separate pairs of blocks. Overlapping pairs are used too, and
are worth as many again, which gives an SD to about an eighth."""

NOISE_SLOPES = (-1.0, -0.4)
"""Beyond the measured scales, variance falls with length to a power in this range: from independent noise to a Hurst
parameter of 0.8, about the highest that Hu et al. 2007 report."""

LEAST_LEVEL_SD = 0.01
"""In log2. However many probes are averaged, normalization and the baseline leave an error of this size."""

GC_LEVERAGE = 1.5
MOST_GC_SD = 0.02
"""A stretch whose GC content lies one SD from the usual is uncertain by so many SDs of a chromosome's mean, and at
most by so much in log2. GC correction rests on few such stretches, and chromosome 19 of normal samples strays."""

UNEVEN_RESPONSE = 0.06
"""Probes do not all respond alike, so a level away from zero is uncertain by this share of itself."""

CLUSTER_PROBES = 8
"""The probes within one usual spacing share their wave. Together they weigh no more than so many lone ones."""

# Breakpoints
FALSE_BREAKPOINTS = 3.0
"""Noise may leave this many breakpoints at each scale. They cost little, for the level test still follows."""

SAME_STATE = 0.6
"""Two neighbours are one change if the lesser departs from normal by this share of the greater. One copy against
two gives a half, at any purity."""

NESTED_SHARE = 0.25
"""A change goes on across an interruption that is no longer than this share of its two flanks."""

WHOLE_SHARE = 0.95
"""A change that covers this share of a chromosome is a change of the whole of it, whatever variant lies at an end."""

# Levels
PLACEMENTS = 10
"""Overlapping stretches are not independent, but each block of n probes still offers noise about this many tries
at the lengths around n."""

END_PLACEMENTS = 4
"""A long stretch that reaches a chromosome's end has far fewer: two ends, and about two edges at each."""

MOSAIC_MARGIN = 1.0
"""In z. A low change needs this much more to be called, for the noise of long stretches is measured on few."""

WHOLE_COPY = 0.75
"""A pair of probes must show this share of a whole copy: two are too few to tell a change in only some cells."""

SURE_Z = 2.5
"""A stated limit lies this many SDs past the threshold, in the worst place and at the least likely response. Those
seldom meet, so that under one change in a thousand at the limit is missed."""
