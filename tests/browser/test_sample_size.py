from playwright.sync_api import expect


def test_a_study_is_planned_without_data_and_its_sample_judged_afterwards(app):
    app.open("diagnose")
    app.unfold("No data yet?")
    app.choose("Expected fit", "Cox-Snell")
    for label, text in (("Parameters", "24"), ("Event rate (%)", "17.4"), ("Cox-Snell R²", "0.288")):
        app.type(label, text)
    expect(app.main).to_contain_text("needs at least 662 rows")  # as pmsampsize
    app.type("Cox-Snell R²", "0.9")
    expect(app.main).to_contain_text("If that is Nagelkerke's R²")

    app.open("diagnose?sample=credit")
    app.unfold("Enough events")
    app.unfold("Enough data to predict new cases?")
    expect(app.main).to_contain_text("the sample is large enough")
    expect(
        app.row("Sample size for a prediction model", "The overall risk known to within ±0.05")
    ).to_have_text(
        ["323", "Yes"]  # 1.96² × 0.3 × 0.7 / 0.05²
    )
