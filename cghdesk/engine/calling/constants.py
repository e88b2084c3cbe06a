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
MOST_GC_SCORE = 2.0
"""Each SD by which a stretch's GC content is unusual, up to two, makes its level uncertain by 1.5 SDs of a
chromosome's mean, and at most by 0.02 in log2. GC correction rests on few such stretches, and chromosome 19 of normal
samples strays accordingly. The bounds keep a duplication in sight at a GC-rich telomere."""

UNEVEN_RESPONSE = 0.025
CAUTIOUS_UNEVEN_RESPONSE = 0.06
"""Regions do not all respond alike, so a level away from zero is uncertain by this share of itself: in a trisomy, or on
X against the other sex. The first decides what is found there, and the second what is called."""

CLUSTER_PROBES = 8
"""The probes within one usual spacing share their wave. Together they weigh no more than so many lone ones."""

GC_WAVE_SDS = 2.5
ISOCHORE = 2_000_000
"""Without GC correction, a stretch of any length may be rich in GC throughout. It then lies so many SDs of the waves
off, as measured over so many bases, and a change no higher than that is only possible."""

# Breakpoints
FALSE_BREAKPOINTS = 3.0
FALSE_SURE_BREAKPOINTS = 0.01
"""Noise may leave so many breakpoints at each scale. They cost little, for the level test still follows. But the noise
that a call must pass is measured across all breakpoints save the sure ones."""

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
"""In z. Less than a whole copy needs this much more to be called: noise and waves give such changes far more often
than people have them. A whole copy that passes by twice as much needs no test against the cautious noise."""

FAINT_MARGIN = 0.5
"""In z. A faint change under the least height needs this much more to be listed, for noise has many lengths to try."""

WHOLE_COPY = 0.75
"""In copies. From here a change may be one of every cell, given how unevenly regions respond."""

PART_COPY = 0.25
"""In copies. Within a change, a long stretch that lies so far from the rest is more than an uneven response."""

LARGE_PART_OF_Y = 0.25
"""Of what its probes cover. Its short arm has about a third, and its longest block of repeats about a sixth."""

SURE_Z = 3.0
"""A stated limit lies this many SDs past the threshold, so that about one change in a thousand at it is missed."""
