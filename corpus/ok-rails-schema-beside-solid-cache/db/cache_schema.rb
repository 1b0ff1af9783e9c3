ActiveRecord::Schema[8.0].define(version: 1) do
  create_table "solid_cache_entries" do |t|
    t.binary "value"
  end
end
