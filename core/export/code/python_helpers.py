"""What a Python script defines for itself, where statsmodels has nothing."""

PROFILE = '''
def profile_table(height, estimates, covariance, level, gradient=None):
    """Holds each coefficient some standard errors from its estimate, and refits the others."""
    b, covariance, rows = estimates.to_numpy(), np.asarray(covariance), []
    top, needed = height(b), stats.chi2.ppf(level, 1)
    for j in range(len(b)):
        first = [j, *np.delete(np.arange(len(b)), j)]
        axes = np.linalg.cholesky(covariance[np.ix_(first, first)])[np.argsort(first)]

        def fall(away):
            def lost(rest):
                return 2 * (top - height(b + axes @ np.r_[away, rest]))

            def slope(rest):
                return -2 * gradient(b + axes @ np.r_[away, rest]) @ axes[:, 1:]

            start, jac = np.zeros(len(b) - 1), slope if gradient else "3-point"
            return optimize.minimize(lost, start, jac=jac).fun if len(start) else lost(start)

        def limit(side):
            far = next(2.0**k for k in range(1, 15) if fall(side * 2.0**k) > needed)
            # The root of the fall is nearly a straight line, so few refits are needed.
            away = optimize.brentq(lambda x: abs(fall(x)) ** 0.5 - needed**0.5, 0, side * far, xtol=1e-6)
            return b[j] + axes[j, 0] * away

        rows.append((limit(-1), limit(1), stats.chi2.sf(fall(-b[j] / axes[j, 0]), 1)))
    return pd.DataFrame(rows, estimates.index, ["low", "high", "p"])
'''

WEIGHTED_MULTINOMIAL = '''
class WeightedMNLogit(sm.MNLogit):
    """With the weights `w`, which statsmodels' own does not take."""

    def loglike(self, b):
        return w @ self.loglikeobs(b).sum(axis=1)

    def score(self, b):
        return w @ self.score_obs(b)

    def hessian(self, b):
        return approx_fprime(b, self.score, centered=True)
'''
WEIGHTED_ORDINAL = '''
class WeightedOrderedModel(OrderedModel):
    """With the weights `w`, which statsmodels' own does not take."""

    def loglikeobs(self, b):
        return w * super().loglikeobs(b)
'''
