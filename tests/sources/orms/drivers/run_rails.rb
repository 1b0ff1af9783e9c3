# Loads a schema file: DIALECT PORT USER DATABASE FOLDER.
require "active_record"

dialect, port, username, database, folder = ARGV
adapter = dialect == "mysql" ? "mysql2" : "postgresql"
ActiveRecord::Base.establish_connection(adapter:, host: "127.0.0.1", port:, username:, database:)
load "#{folder}/schema.rb"
