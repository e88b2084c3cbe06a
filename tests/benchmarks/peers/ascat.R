# Arguments: a folder with the tables tumour_lrr, tumour_baf, normal_lrr and normal_baf. It writes ascat.tsv there.
options(warn = -1)
suppressMessages(library(ASCAT))
setwd(commandArgs(TRUE)[1])
chromosomes <- as.character(unique(read.delim("tumour_lrr.tsv")$chrs))
loaded <- ascat.loadData(
  "tumour_lrr.tsv", "tumour_baf.tsv", "normal_lrr.tsv", "normal_baf.tsv",
  chrs = chromosomes, gender = "XX", sexchromosomes = c("X", "Y")
)
started <- Sys.time()
fit <- ascat.runAscat(ascat.aspcf(loaded, seed = 1), gamma = 0.55)
seconds <- as.numeric(Sys.time() - started, units = "secs")
segments <- fit$segments
if (is.null(segments)) segments <- data.frame(chr = NA, startpos = NA, endpos = NA, nMajor = NA, nMinor = NA)
segments$purity <- if (length(fit$purity)) fit$purity else NA
segments$seconds <- seconds
write.table(segments, "ascat.tsv", sep = "\t", quote = FALSE, row.names = FALSE)
