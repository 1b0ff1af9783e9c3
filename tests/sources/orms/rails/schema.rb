ActiveRecord::Schema.define(version: 2024_05_01_120000) do
  create_table "orders", force: :cascade do |t|
    t.string "code", limit: 8, null: false
    t.string "name", default: "it's"
    t.text "note"
    t.text "essay", limit: 16777215
    t.integer "tiny", limit: 1
    t.integer "wide", limit: 8
    t.decimal "total", precision: 10, scale: 2, default: "0.0"
    t.float "ratio"
    t.boolean "paid", default: false
    t.datetime "seen", default: -> { "CURRENT_TIMESTAMP" }
    t.datetime "exact", precision: 6
    t.date "day"
    t.time "hour"
    t.binary "picture"
    t.binary "digest", limit: 16
    t.json "data"
    t.column "own", "char(3)"
    t.references :buyer, polymorphic: true
    t.timestamps
    t.index ["code"], name: "one_code", unique: true
    t.index ["day"], name: "by_day"
  end

  create_table "codes", primary_key: "code", id: { type: :string, limit: 5 } do |t|
    t.bigint "order_id"
  end

  create_table "pairs", primary_key: ["b", "a"] do |t|
    t.integer "a", null: false
    t.integer "b", null: false
  end

  create_table :loose, id: false do |t|
    t.integer :a, :b
  end

  create_table "small", id: :integer do |t|
  end

  add_foreign_key "codes", "orders"
  add_index "loose", ["a"], name: "one_a", unique: true
  execute <<~SQL
    ALTER TABLE loose ADD raw date
  SQL
end
