// An application's work, through gocql. Arguments: PORT ROLE PASSWORD.
package main

import (
	"log"
	"os"
	"reflect"
	"strconv"
	"sync"
	"time"

	"github.com/gocql/gocql"
)

type point struct {
	X int `cql:"x"`
	Y int `cql:"y"`
}

const insert = "INSERT INTO from_go.events (k, c, at, tags, spot) VALUES ('a', ?, ?, ?, ?)"

var noon = time.Date(2025, 1, 1, 12, 0, 0, 123e6, time.UTC)

func must(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func expect(got, wanted any) {
	if !reflect.DeepEqual(got, wanted) {
		log.Panicf("got %v, wanted %v", got, wanted)
	}
}

func define(session *gocql.Session) {
	for _, statement := range []string{
		"CREATE KEYSPACE from_go WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}",
		"CREATE TYPE from_go.point (x int, y int)",
		`CREATE TABLE from_go.events (k text, c int, at timestamp, tags set<text>, spot frozen<point>,
			PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC)`,
	} {
		must(session.Query(statement).Exec())
	}
	keyspace, err := session.KeyspaceMetadata("from_go")
	must(err)
	expect(keyspace.Tables["events"].ClusteringColumns[0].Order, gocql.ColumnOrder(gocql.DESC))
	expect(keyspace.UserTypes["point"].FieldNames, []string{"x", "y"})
}

func write(session *gocql.Session) {
	var writers sync.WaitGroup
	for c := 0; c < 498; c++ {
		writers.Add(1)
		go func(c int) {
			defer writers.Done()
			must(session.Query(insert, c, noon, []string{"y", "x"}, point{c, -c}).Exec())
		}(c)
	}
	writers.Wait()

	batch := session.NewBatch(gocql.LoggedBatch)
	for c := 498; c < 500; c++ {
		batch.Query(insert, c, noon, []string{"y", "x"}, point{c, -c})
	}
	must(session.ExecuteBatch(batch))

	found := map[string]any{}
	applied, err := session.Query(insert+" IF NOT EXISTS", 1, nil, nil, point{}).MapScanCAS(found)
	must(err)
	expect([]any{applied, found["at"]}, []any{false, noon})
}

func read(session *gocql.Session) {
	var (
		c    int
		at   time.Time
		tags []string
		spot point
	)
	rows := session.Query("SELECT c, at, tags, spot FROM from_go.events WHERE k = ?", "a").PageSize(7).Iter()
	next := 499
	for ; rows.Scan(&c, &at, &tags, &spot); next-- {
		expect([]any{c, at, tags, spot}, []any{next, noon, []string{"x", "y"}, point{next, -next}})
	}
	must(rows.Close())
	expect(next, -1)
}

func main() {
	port, err := strconv.Atoi(os.Args[1])
	must(err)

	// The protocol's version is left for the driver to find.
	cluster := gocql.NewCluster("127.0.0.1")
	cluster.Port = port
	cluster.Authenticator = gocql.PasswordAuthenticator{Username: os.Args[2], Password: os.Args[3]}
	cluster.PoolConfig.HostSelectionPolicy = gocql.TokenAwareHostPolicy(gocql.RoundRobinHostPolicy())
	cluster.Timeout = time.Minute
	session, err := cluster.CreateSession()
	must(err)
	defer session.Close()

	define(session)
	write(session)
	read(session)
}
