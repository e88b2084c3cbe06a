# DNAcopy with its defaults on each profile in a folder. A profile is a file of doubles: chromosomes, then ratios.
suppressMessages(library(DNAcopy))
for (path in list.files(commandArgs(TRUE)[1], "\\.bin$", full.names = TRUE)) {
  columns <- matrix(readBin(path, "double", file.size(path) / 8), ncol = 2)
  set.seed(1)
  profile <- smooth.CNA(CNA(columns[, 2], columns[, 1], seq_len(nrow(columns)), "logratio", presorted = TRUE))
  time <- system.time(found <- segment(profile, verbose = 0))
  write.table(
    data.frame(last = found$output$loc.end, level = found$output$seg.mean, seconds = time[[1]] + time[[2]]),
    sub("bin$", "tsv", path), sep = "\t", row.names = FALSE
  )
}
