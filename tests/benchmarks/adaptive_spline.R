# mgcv's adaptive spline on each sample, with a simultaneous 95% band from its posterior.
# Reads a line of x and a line of y for each; writes the seconds, the lower edge and the upper edge.
suppressMessages(library(mgcv))
input <- file("stdin")
lines <- readLines(input)
close(input)
set.seed(1)
for (first in seq(1, length(lines), 2)) {
  x <- scan(text = lines[first], quiet = TRUE)
  y <- scan(text = lines[first + 1], quiet = TRUE)
  began <- proc.time()[["elapsed"]]
  model <- gam(y ~ s(x, k = 40, bs = "ad"), method = "REML")
  basis <- predict(model, type = "lpmatrix")
  covariance <- vcov(model, unconditional = TRUE)
  sd <- sqrt(rowSums((basis %*% covariance) * basis))
  errors <- basis %*% t(rmvn(2000, 0 * coef(model), covariance)) / sd
  half <- quantile(apply(abs(errors), 2, max), 0.95) * sd
  cat(proc.time()[["elapsed"]] - began, fitted(model) - half, fitted(model) + half, "\n")
}
