# DNAcopy with its defaults on each profile in a folder. A profile is a file of doubles: chromosomes, then ratios.
# Further arguments are values of undo.SD. Each gives what undo.splits = "sdundo" would, without segmenting again.
suppressMessages(library(DNAcopy))
arguments <- commandArgs(TRUE)
for (path in list.files(arguments[1], "\\.bin$", full.names = TRUE)) {
  columns <- matrix(readBin(path, "double", file.size(path) / 8), ncol = 2)
  set.seed(1)
  profile <- smooth.CNA(CNA(columns[, 2], columns[, 1], seq_len(nrow(columns)), "logratio", presorted = TRUE))
  time <- system.time(found <- segment(profile, verbose = 0)$output)
  seconds <- time[[1]] + time[[2]]
  rows <- data.frame(undo = 0, last = found$loc.end, level = found$seg.mean, seconds = seconds)

  ratios <- profile[[3]]
  noise <- sqrt(DNAcopy:::trimmed.variance(ratios, 0.025))
  for (undo in as.numeric(arguments[-1])) {
    lengths <- unlist(lapply(unique(columns[, 1]), function(chrom) {
      found_here <- found$num.mark[found$chrom == chrom]
      if (length(found_here) == 1) return(found_here)
      DNAcopy:::changepoints.sdundo(ratios[columns[, 1] == chrom], found_here, noise, undo)
    }))
    levels <- tapply(ratios, rep(seq_along(lengths), lengths), mean)
    rows <- rbind(rows, data.frame(undo = undo, last = cumsum(lengths), level = levels, seconds = seconds))
  }
  write.table(rows, sub("bin$", "tsv", path), sep = "\t", row.names = FALSE)
}
