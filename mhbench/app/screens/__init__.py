"""The app's screens. Users' text reaches them only as labels and cells, never as markup."""
