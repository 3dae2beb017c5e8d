"""Every result that the model may report, with its meaning."""

RATES = ("tpr", "fpr", "fdp")
RESULTS = {
    "m": "the overlap with the truth, b.b0/p",
    "q": "the mean square of the fitted coefficients, b.b/p",
    "V": "the step of the loss's proximal map",
    "slope": "the slope of fitted against true coefficients",
    "scatter": "the root mean square of the coefficients' departure from that line",
    "mse": "the mean squared error of the coefficients",
    "train_loss": "the mean loss on the fitted rows",
    "test_loss": "the mean loss on new rows",
    "test_error": "the share of new rows that are misclassified",
    "test_error_plus": "that share among the rows with y = 1",
    "test_error_minus": "that share among the rows with y = -1",
    "nonzero": "the share of fitted coefficients that are not 0",
    "tpr": "the share of true coefficients that are selected",
    "fpr": "the chance that a null coefficient is selected",
    "fdp": "the share of selected coefficients that are null",
    "intercept": "the fitted intercept",
    "stability": "at most 1 where the replica-symmetric solution is stable",
    "mh": "the gain of a true coefficient",
    "qh": "the variance of the noise on a coefficient",
    "Vh": "the curvature that a coefficient feels",
    "m_A": "the overlap weighted by the covariance, b.A.b0/p",
    "q_A": "the variance of the fitted field, b.A.b/p",
}
