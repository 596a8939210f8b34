# mgcv's adaptive spline on each sample, with a simultaneous 95% band from its posterior.
# Reads x and then one sample a row; writes the seconds, the lower edge and the upper edge of each.
suppressMessages(library(mgcv))
rows <- as.matrix(read.table(file("stdin")))
x <- rows[1, ]
set.seed(1)
for (row in 2:nrow(rows)) {
  y <- rows[row, ]
  began <- proc.time()[["elapsed"]]
  model <- gam(y ~ s(x, bs = "ad"), method = "REML")
  basis <- predict(model, type = "lpmatrix")
  sd <- sqrt(rowSums((basis %*% model$Vp) * basis))
  errors <- basis %*% t(rmvn(2000, 0 * coef(model), model$Vp)) / sd
  half <- quantile(apply(abs(errors), 2, max), 0.95) * sd
  cat(proc.time()[["elapsed"]] - began, fitted(model) - half, fitted(model) + half, "\n")
}
