# Agilent files to segments, as a limma and DNAcopy user would write it.
suppressMessages({library(limma); library(DNAcopy)})
arrays <- read.maimages(commandArgs(TRUE), source = "agilent", verbose = FALSE)
ratios <- normalizeWithinArrays(arrays, method = "loess", bc.method = "none")
mapped <- grepl("^chr[0-9XY]+:[0-9]+-", ratios$genes$SystematicName)
places <- ratios$genes$SystematicName[mapped]
profiles <- CNA(ratios$M[mapped, ], sub(":.*", "", places), as.numeric(sub(".*:([0-9]+)-.*", "\\1", places)), "logratio")
set.seed(1)
cat(nrow(segment(smooth.CNA(profiles), verbose = 0)$output), "\n")
